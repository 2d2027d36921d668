package io.icebergexplorer.tools.semantic;

import static java.util.Objects.requireNonNull;

import com.google.common.io.CharStreams;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the models of an Apache Ossie file, of version 0.1 or 0.2. It ignores keys that it does not
 * know.
 */
final class OssieFile {
  private static final int LARGEST = 2 << 20;
  private static final int LONGEST_TEXT = 1500;
  private static final int MOST_SYNONYMS = 30;
  private static final List<String> SQL_DIALECTS =
      List.of("ANSI_SQL", "DATABRICKS", "SNOWFLAKE", "BIGQUERY");

  private static final Pattern NO_BREAK_SPACE =
      Pattern.compile("(?m)(?:^[ -]*+|[{,] ?)[a-z_]++:\\u00a0|^[ -]*+\\u00a0[\\h-]*+[a-z_]++:");

  private OssieFile() {}

  static List<SemanticModel> read(Path file) {
    Part document = new Part(tree(file));
    if (document.list("semantic_model").isEmpty()) {
      throw fault("It has no semantic_model. An Ossie file lists its models under that key.");
    }
    return document.list("semantic_model").stream().map(OssieFile::model).toList();
  }

  /** SnakeYAML's own tree, since Jackson's reader takes an alias such as {@code *name} for text. */
  private static @Nullable Node tree(Path file) {
    try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
      if (Files.size(file) > LARGEST) {
        throw fault("It is over " + ByteSizes.format(LARGEST) + ". Split it into several files.");
      }
      LoaderOptions options = new LoaderOptions();
      options.setMergeOnCompose(true);
      String yaml = CharStreams.toString(text);
      checkSpaces(yaml);
      return new Yaml(options).compose(new StringReader(yaml));
    } catch (NoSuchFileException e) {
      throw fault("There is no such file. Correct semantic_models in the config.");
    } catch (IOException e) {
      throw fault("It cannot be read as text (" + e + "). Name a file that is saved as UTF-8.");
    } catch (MarkedYAMLException e) {
      throw fault(
          "It is not valid YAML near line "
              + (e.getProblemMark().getLine() + 1)
              + ": "
              + Words.shorten(e.getProblem(), 200)
              + ".");
    } catch (YAMLException e) {
      throw fault("It is not valid YAML: " + ExplorerException.rootMessage(e) + ".");
    }
  }

  /** YAML takes a no-break space for part of a key, and then fails elsewhere or not at all. */
  private static void checkSpaces(String yaml) {
    Matcher space = NO_BREAK_SPACE.matcher(yaml);
    if (space.find()) {
      throw fault(
          "Line "
              + yaml.substring(0, space.end()).lines().count()
              + " has a no-break space beside a key, as text copied from a web page may. Type a plain space there.");
    }
  }

  private static SemanticModel model(Part model) {
    return new SemanticModel(
        model.required("name"),
        notes(model),
        model.list("datasets").stream().map(OssieFile::dataset).toList(),
        model.list("relationships").stream().map(OssieFile::relationship).toList(),
        definitions(model.list("metrics")));
  }

  private static SemanticModel.Dataset dataset(Part dataset) {
    return new SemanticModel.Dataset(
        dataset.required("name"),
        dataset.required("source"),
        notes(dataset),
        dataset.get("primary_key").texts(),
        dataset.list("unique_keys").stream().map(Part::texts).toList(),
        definitions(dataset.list("fields")));
  }

  private static SemanticModel.Relationship relationship(Part join) {
    return new SemanticModel.Relationship(
        join.required("name"),
        join.required("from"),
        join.required("to"),
        join.get("from_columns").texts(),
        join.get("to_columns").texts(),
        notes(join));
  }

  /** Leaves out those that are written only in a language other than SQL, such as MDX. */
  private static List<SemanticModel.Definition> definitions(List<Part> parts) {
    List<SemanticModel.Definition> definitions = new ArrayList<>();
    for (Part part : parts) {
      Map<String, String> byDialect = new HashMap<>();
      for (Part written : part.get("expression").list("dialects")) {
        byDialect.put(
            written.required("dialect").toUpperCase(Locale.ROOT), written.required("expression"));
      }
      if (byDialect.isEmpty()) {
        throw part.lacks("expression.dialects");
      }
      SQL_DIALECTS.stream()
          .filter(byDialect::containsKey)
          .findFirst()
          .ifPresent(
              dialect ->
                  definitions.add(
                      new SemanticModel.Definition(
                          part.required("name"),
                          requireNonNull(byDialect.get(dialect)),
                          Optional.of(dialect).filter(name -> !name.equals(SQL_DIALECTS.get(0))),
                          notes(part))));
    }
    return definitions;
  }

  private static Notes notes(Part part) {
    Part context = part.get("ai_context");
    return new Notes(
        part.get("description").text().map(text -> Words.shorten(text, LONGEST_TEXT)),
        context.get("synonyms").texts().stream()
            .limit(MOST_SYNONYMS)
            .map(text -> Words.shorten(text, 100))
            .toList(),
        context
            .text()
            .or(context.get("instructions")::text)
            .map(text -> Words.shorten(text, LONGEST_TEXT)));
  }

  private static ExplorerException fault(String what) {
    return ErrorCode.INVALID_CONFIG.error(what);
  }

  /**
   * A place in the file, which may be absent. Every value is text, so that NO and 007 stay as
   * written.
   */
  private record Part(@Nullable Node node) {
    Part get(String key) {
      return new Part(
          node instanceof MappingNode keys
              ? keys.getValue().stream()
                  .filter(entry -> new Part(entry.getKeyNode()).text().equals(Optional.of(key)))
                  .map(NodeTuple::getValueNode)
                  .findFirst()
                  .orElse(null)
              : null);
    }

    Optional<String> text() {
      return node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)
          ? Optional.of(scalar.getValue().strip()).filter(text -> !text.isEmpty())
          : Optional.empty();
    }

    String required(String key) {
      return get(key).text().orElseThrow(() -> lacks(key));
    }

    List<Part> list(String key) {
      return get(key).items();
    }

    List<String> texts() {
      return items().stream().flatMap(item -> item.text().stream()).toList();
    }

    ExplorerException lacks(String key) {
      return fault(
          "The entry on line "
              + (requireNonNull(node).getStartMark().getLine() + 1)
              + " has no "
              + key
              + ". Add it.");
    }

    /** One value stands for a list of one. */
    private List<Part> items() {
      if (node instanceof SequenceNode list) {
        return list.getValue().stream().map(Part::new).toList();
      }
      return node instanceof MappingNode || text().isPresent() ? List.of(this) : List.of();
    }
  }
}
