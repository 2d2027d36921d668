package io.icebergexplorer.server;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.HeapBudget;
import io.icebergexplorer.call.Meter;
import io.icebergexplorer.catalog.AccessCheck;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.query.Queries;
import io.icebergexplorer.query.fetch.Fetcher;
import io.icebergexplorer.query.gate.Permit;
import io.icebergexplorer.query.gate.QueryAccount;
import io.icebergexplorer.scan.FieldPath;
import io.icebergexplorer.storage.DataAccess;
import io.icebergexplorer.storage.MetadataFileIO;
import io.icebergexplorer.storage.TableStorage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that keep the promises true whatever is added later. */
class LayoutTest {
  private static final String SERVER = "io.icebergexplorer.server..";
  private static final String TOOLS = "io.icebergexplorer.tools..";
  private static final String SANDBOX = "io.icebergexplorer.sandbox..";
  private static final String STORAGE = "io.icebergexplorer.storage..";
  private static final JavaClasses SHIPPED = shipped();

  @Test
  void dependenciesPointOneWay() {
    onlyIn(SERVER).mayUse(SERVER);
    onlyIn(SERVER, TOOLS).mayUse(TOOLS);
    onlyIn(SERVER, SANDBOX).mayUse(SANDBOX);
    noClasses()
        .that()
        .resideInAPackage(SANDBOX)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.icebergexplorer..").and(not(resideInAnyPackage(SANDBOX))))
        .check(SHIPPED);
  }

  @Test
  void noPackagesDependOnEachOtherInACircle() {
    slices().matching("io.icebergexplorer.(**)").should().beFreeOfCycles().check(SHIPPED);
  }

  @Test
  void eachPartOfTheCoreUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("lake")
        .definedBy(packages("text", "error", "config", "call", "cache", "storage", "catalog"))
        .layer("scan")
        .definedBy(packages("scan"))
        .layer("query")
        .definedBy(packages("query"))
        .layer("trino")
        .definedBy(packages("trino"))
        .layer("health")
        .definedBy(packages("health"))
        .layer("advice")
        .definedBy(packages("advice"))
        .layer("chart")
        .definedBy(packages("chart"))
        .layer("explorer")
        .definedBy(packages("explorer"))
        .layer("users")
        .definedBy(TOOLS, SERVER)
        .whereLayer("lake")
        .mayNotAccessAnyLayer()
        .whereLayer("scan")
        .mayOnlyAccessLayers("lake")
        .whereLayer("query")
        .mayOnlyAccessLayers("lake", "scan")
        .whereLayer("health")
        .mayOnlyAccessLayers("lake", "scan")
        .whereLayer("trino")
        .mayOnlyAccessLayers("lake", "scan", "query")
        .whereLayer("trino")
        .mayOnlyBeAccessedByLayers("explorer")
        .whereLayer("chart")
        .mayOnlyAccessLayers("lake", "query")
        .whereLayer("advice")
        .mayOnlyAccessLayers("lake", "scan", "query", "health")
        .ensureAllClassesAreContainedInArchitectureIgnoring(SANDBOX)
        .check(SHIPPED);
  }

  @Test
  void onlyTheServerKnowsTheProtocol() {
    onlyIn("..server.mcp..", "..server.http..").mayUse("io.modelcontextprotocol..");
    onlyIn("..server.cli..").mayUse("picocli..");
    onlyIn("..server.telemetry..").mayUse("io.opentelemetry..");
  }

  @Test
  void onlyTheGateIssuesPermits() {
    noClasses()
        .that(not(belongToAnyOf(QueryAccount.class)))
        .should()
        .accessTargetWhere(member(Permit.class, "<init>"))
        .check(SHIPPED);
    noClasses()
        .that(not(belongToAnyOf(Queries.class)))
        .should()
        .accessTargetWhere(member(QueryAccount.class, "<init>|confirm"))
        .check(SHIPPED);
  }

  @Test
  void dataIsReadOnlyOnAPermitsMeter() {
    assertThat(SHIPPED.get(TableStorage.class).getMethods())
        .filteredOn(method -> method.getName().equals("read"))
        .isNotEmpty()
        .noneMatch(method -> method.getModifiers().contains(JavaModifier.PUBLIC));
    noClasses()
        .that(not(belongToAnyOf(DataAccess.class, MetadataFileIO.class)))
        .should()
        .accessTargetWhere(member(TableStorage.class, "read|list"))
        .check(SHIPPED);
    noClasses()
        .that(not(belongToAnyOf(Permit.class)))
        .should()
        .accessTargetWhere(member(DataAccess.class, "read|list"))
        .check(SHIPPED);
    noClasses()
        .that(not(belongToAnyOf(Fetcher.class)))
        .should()
        .accessTargetWhere(member(Permit.class, "read"))
        .check(SHIPPED);
    noClasses()
        .that(not(belongToAnyOf(Permit.class, Call.class)))
        .should()
        .accessTargetWhere(member(Meter.class, "<init>"))
        .check(SHIPPED);
    noClasses()
        .that()
        .resideOutsideOfPackage(STORAGE)
        .should()
        .dependOnClassesThat()
        .areAssignableTo("io.icebergexplorer.storage.ObjectStore")
        .check(SHIPPED);
    onlyIn(STORAGE, SANDBOX).mayUse("software.amazon.awssdk.services.s3..");
  }

  @Test
  void nothingThatAnswersACallerLooksPastTheAccessRules() {
    noClasses()
        .that()
        .doNotHaveSimpleName("CheckCommand")
        .should()
        .accessTargetWhere(member(AccessCheck.class, "pastTheRules"))
        .check(SHIPPED);
    noClasses()
        .that(not(belongToAnyOf(FieldPath.class)))
        .should()
        .accessTargetWhere(member(LoadedTable.class, "recordedSchemas"))
        .check(SHIPPED);
  }

  @Test
  void duckDbRunsOnlyInWorkersBehindOneInterface() {
    onlyIn("..query.worker..").mayUse("org.duckdb..");
    onlyIn("..query.worker..", "..query.duckdb..").mayUse("..query.worker..");
    // The ledger and the sandbox's catalog are SQLite files.
    onlyIn("..query.worker..", "..query.gate..", SANDBOX).mayUse("java.sql..");
  }

  @Test
  void theHeapHasOneOwner() {
    noClasses()
        .that(not(belongToAnyOf(HeapBudget.class)))
        .should()
        .callMethod(Runtime.class, "maxMemory")
        .check(SHIPPED);
  }

  @Test
  void onlyTheSandboxWritesTables() {
    noClasses()
        .that()
        .resideOutsideOfPackage(SANDBOX)
        .should()
        .accessTargetWhere(
            describe(
                "writes to a catalog or its storage",
                (JavaAccess<?> access) ->
                    access.getTargetOwner().getPackageName().startsWith("org.apache.iceberg")
                        && access
                            .getName()
                            .matches(
                                "commit.*|(create|drop|rename|register|build)(Table|View|Namespace)|newTransaction|newOutputFile|deleteFiles|deleteFile|deletePrefix")
                        && !access
                            .getTargetOwner()
                            .getName()
                            .matches(".*\\.(metrics|ScanTask|ContentScanTask).*")))
        .check(SHIPPED);
  }

  private static String[] packages(String... names) {
    return Stream.of(names).map(name -> "io.icebergexplorer." + name + "..").toArray(String[]::new);
  }

  private record Packages(List<String> names) {
    void mayUse(String used) {
      noClasses()
          .that()
          .resideOutsideOfPackages(names.toArray(String[]::new))
          .should()
          .dependOnClassesThat()
          .resideInAPackage(used)
          .check(SHIPPED);
    }
  }

  private static Packages onlyIn(String... packages) {
    return new Packages(List.of(packages));
  }

  /** Fails for a member that nothing uses, so that a rename cannot void a rule. */
  private static DescribedPredicate<JavaAccess<?>> member(Class<?> owner, String name) {
    assertThat(SHIPPED.get(owner).getAccessesToSelf())
        .anyMatch(access -> access.getName().matches(name));
    return describe(
        owner.getSimpleName() + "." + name,
        access -> access.getTargetOwner().isEquivalentTo(owner) && access.getName().matches(name));
  }

  private static JavaClasses shipped() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    return new ClassFileImporter()
        .withImportOption(location -> isShipped(location.asURI().toString()))
        .importPackages("io.icebergexplorer");
  }

  private static boolean isShipped(String classFile) {
    String source =
        classFile.replaceFirst("^.*/(io/icebergexplorer/[^$]*)(\\$.*)?\\.class$", "$1.java");
    return Stream.of(
            "core/lake",
            "core/query",
            "core/trino",
            "core/chart",
            "core/health",
            "core/advice",
            "core",
            "tools",
            "server",
            "sandbox")
        .anyMatch(module -> Files.exists(Path.of("..", module, "src/main/java", source)));
  }
}
