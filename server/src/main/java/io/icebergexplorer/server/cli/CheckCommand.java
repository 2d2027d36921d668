package io.icebergexplorer.server.cli;

import io.icebergexplorer.call.Caller;
import io.icebergexplorer.catalog.AccessCheck;
import io.icebergexplorer.catalog.CatalogCheck;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.config.AccessPattern;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.HttpConfig;
import io.icebergexplorer.config.OidcConfig;
import io.icebergexplorer.config.TlsConfig;
import io.icebergexplorer.config.UnknownCallers;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.server.http.IssuerKeys;
import io.icebergexplorer.server.http.ResourceServer;
import io.icebergexplorer.server.http.ServerCertificate;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.semantic.SemanticModels;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description =
        "Try the config, the sign-in, the catalog, a table and its storage. Reads no rows.")
final class CheckCommand extends Subcommand {
  private static final String TOKEN_VARIABLE = "ICEBERG_EXPLORER_CHECK_TOKEN";

  @Mixin private ConfigOptions options = new ConfigOptions();
  @Mixin private PluginOptions plugins = new PluginOptions();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "The table to try. Default: the first of each catalog that has a snapshot.")
  private @Nullable String table;

  @Override
  int run(Shell shell) {
    try (Connection connection = options.open(shell)) {
      Config config;
      try {
        config = connection.config();
      } catch (ExplorerException e) {
        print(shell, "FAIL", "config", e.text());
        return ExitCode.USAGE;
      }
      print(
          shell,
          "ok",
          "config",
          Words.count(config.catalogs().size(), "catalog")
              + "; cache and ledger in "
              + config.stateDir());
      List<String> problems = plugins.load(config, shell).problems();
      problems.forEach(problem -> print(shell, "FAIL", "plugins", problem));
      boolean passed = checkLedger(connection, shell) && problems.isEmpty();
      passed &= config.server().tls().map(files -> checkTls(files, shell)).orElse(true);
      passed &= config.server().http().oidc().map(oidc -> checkIssuer(oidc, shell)).orElse(true);
      for (String problem : UnknownCallers.in(config)) {
        print(shell, "FAIL", "callers", problem);
        passed = false;
      }
      Optional<Caller> person = Optional.empty();
      try {
        person = signIn(config.server().http(), shell);
      } catch (ExplorerException e) {
        print(shell, "FAIL", "token", e.text());
        passed = false;
      }
      for (CatalogConfig catalog : catalogs(config)) {
        shell.out().println("\nCatalog " + Words.visible(catalog.alias()));
        boolean needsToken = catalog.isReachedAsCaller() && person.isEmpty();
        passed &=
            needsToken
                ? checkSignInIsPossible(config.server().http(), shell)
                : checkCatalog(catalog, person.orElseGet(shell::caller), connection, shell);
      }
      passed &= checkAccess(person.orElseGet(shell::caller), connection, shell);
      passed &= checkSemanticModels(config, person.orElseGet(shell::caller), connection, shell);
      return passed ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }

  /** The person as whom the catalogs are tried, if the environment has their access token. */
  private static Optional<Caller> signIn(HttpConfig http, Shell shell) {
    String token =
        shell
            .environment()
            .getOrDefault(TOKEN_VARIABLE, "")
            .strip()
            .replaceFirst("(?i)^Bearer\\s+", "");
    if (token.isEmpty()) {
      return Optional.empty();
    }
    Secrets.remember(token);
    OidcConfig oidc =
        http.oidc()
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_CONFIG.error(
                        TOKEN_VARIABLE + " takes a person's access token, which needs http.oidc."));
    Caller person = new ResourceServer(oidc, http.callers().values()).identify(token);
    print(
        shell,
        "ok",
        "token",
        person.name()
            + (person.groups().isEmpty()
                ? ", with no groups in the claim " + oidc.groupsClaim()
                : ", in the groups " + Words.list(new TreeSet<>(person.groups()), 20)));
    return Optional.of(person);
  }

  private static boolean checkSignInIsPossible(HttpConfig http, Shell shell) {
    if (http.oidc().isEmpty()) {
      print(
          shell,
          "FAIL",
          "sign-in",
          "auth_type token_exchange serves only people who have signed in, and nobody can. Add http.oidc.");
      return false;
    }
    print(
        shell,
        "skip",
        "sign-in",
        "auth_type token_exchange needs a person who has signed in; put their access token in "
            + TOKEN_VARIABLE);
    return true;
  }

  private boolean checkCatalog(
      CatalogConfig catalog, Caller caller, Connection connection, Shell shell) {
    List<CatalogCheck.StepResult> outcomes =
        connection.visit(
            caller,
            visit -> CatalogCheck.run(catalog, Optional.ofNullable(table), visit.lakehouse()));
    outcomes.forEach(outcome -> print(shell, outcome));
    return outcomes.stream().noneMatch(CatalogCheck.StepResult.Failed.class::isInstance);
  }

  private static boolean checkTls(TlsConfig files, Shell shell) {
    try {
      print(shell, "ok", "tls", ServerCertificate.read(files).toString());
      return true;
    } catch (ExplorerException e) {
      print(shell, "FAIL", "tls", e.text());
      return false;
    }
  }

  private static boolean checkSemanticModels(
      Config config, Caller caller, Connection connection, Shell shell) {
    boolean passed = true;
    for (Path file : config.semanticModels()) {
      shell.out().println("\nSemantic model " + Words.visible(file.toString()));
      SemanticModels.FileCheck check =
          connection.visit(
              caller,
              visit -> {
                try (Lakehouse whole = AccessCheck.pastTheRules(visit.lakehouse())) {
                  return SemanticModels.check(
                      file, new Visit(visit.config(), visit.call(), whole, visit.queries()));
                }
              });
      if (check.problems().isEmpty()) {
        print(shell, "ok", "model", check.contents());
      }
      check.problems().forEach(problem -> print(shell, "FAIL", "model", problem));
      passed &= check.problems().isEmpty();
    }
    return passed;
  }

  private static boolean checkLedger(Connection connection, Shell shell) {
    try {
      connection.visit(shell, visit -> visit.queries().usage(Optional.empty(), 1));
      return true;
    } catch (ExplorerException e) {
      print(shell, "FAIL", "ledger", e.text());
      return false;
    }
  }

  private static boolean checkIssuer(OidcConfig oidc, Shell shell) {
    try {
      print(
          shell,
          "ok",
          "oidc",
          Words.count(new IssuerKeys(oidc).count(), "key") + " at " + oidc.issuer());
      return true;
    } catch (ExplorerException e) {
      print(shell, "FAIL", "oidc", e.text());
      return false;
    }
  }

  private static boolean checkAccess(Caller caller, Connection connection, Shell shell) {
    AccessCheck.Outcome outcome =
        connection.visit(
            caller, visit -> AccessCheck.run(visit.config().access(), visit.lakehouse()));
    if (outcome.patterns() > 0) {
      shell.out().println("\nAccess rules");
      if (outcome.unmatched().isEmpty()) {
        print(
            shell,
            "ok",
            "access",
            Words.count(outcome.patterns(), "pattern") + ", each with a match");
      }
    }
    for (AccessPattern pattern : outcome.unmatched()) {
      String entry = pattern.written() + " in " + pattern.key();
      outcome
          .unsearched()
          .ifPresentOrElse(
              why ->
                  print(
                      shell,
                      "skip",
                      "access",
                      entry + " matches nothing that could be searched, but " + why),
              () ->
                  print(
                      shell,
                      "FAIL",
                      "access",
                      entry
                          + " matches nothing. Correct or remove it; all of a namespace is written namespace.*"));
    }
    return outcome.unmatched().isEmpty() || outcome.unsearched().isPresent();
  }

  /** All of them, or the one that holds the named table. */
  private List<CatalogConfig> catalogs(Config config) {
    if (table == null) {
      return config.catalogs();
    }
    List<String> path = Lakehouse.parse(table);
    return List.of(
        config.catalogs().stream()
            .filter(catalog -> path.size() > 2 && catalog.alias().equalsIgnoreCase(path.get(0)))
            .findFirst()
            .orElse(config.catalogs().get(0)));
  }

  private static void print(Shell shell, CatalogCheck.StepResult outcome) {
    String step = outcome.step().name().toLowerCase(Locale.ROOT).replace('_', '-');
    if (outcome instanceof CatalogCheck.StepResult.Passed passed) {
      print(shell, "ok", step, passed.detail());
    } else if (outcome instanceof CatalogCheck.StepResult.Skipped skipped) {
      print(shell, "skip", step, skipped.reason());
    } else if (outcome instanceof CatalogCheck.StepResult.Failed failed) {
      print(shell, "FAIL", step, failed.failure().text());
    }
  }

  private static void print(Shell shell, String verdict, String step, String text) {
    shell
        .out()
        .printf(
            "%-4s  %-7s  %s%n",
            verdict,
            step,
            Words.visible(Secrets.redact(text)).replace("\n", "\n" + " ".repeat(15)));
  }
}
