package serin.sdk.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/** Reads YAML from its events, so that scalars keep their spelling and no tag makes an object. */
final class YamlTrees {
  private static final int MOST_NODES_FROM_ALIASES = 1_000_000;
  private static final int SCALAR_BYTES_PER_NODE = 64;
  private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

  /** What an alias stands for, with its size and height as they would be expanded. */
  private static final class Anchor {
    Tree tree;
    long nodes;
    int height;
  }

  private final Parser parser;
  private final Map<String, Anchor> anchors = new HashMap<>();
  private long nodes;
  private long nodesFromAliases;

  /** The deepest level within the node being read. */
  private int deepest;

  private YamlTrees(String text) throws FormatException {
    parser = new ParserImpl(new YamlInput(text), new LoaderOptions());
  }

  static List<Tree> read(String text) throws FormatException {
    try {
      return new YamlTrees(text).readDocuments();
    } catch (MarkedYAMLException e) {
      throw error(e.getProblemMark(), e.getProblem());
    }
  }

  private List<Tree> readDocuments() throws FormatException {
    List<Tree> documents = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      if (parser.getEvent().is(Event.ID.DocumentStart)) {
        anchors.clear();
        documents.add(readNode(0, false));
      }
    }
    return documents;
  }

  private Tree readNode(int level, boolean isKey) throws FormatException {
    NodeEvent event = (NodeEvent) parser.getEvent();
    if (event instanceof AliasEvent) {
      return resolve(event, level);
    }
    Anchor anchor = new Anchor();
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), anchor);
    }
    long nodesBefore = nodes++;
    int deepestBefore = deepest;
    deepest = level;
    if (event instanceof ScalarEvent scalar) {
      nodes += Text.utf8Length(scalar.getValue()) / SCALAR_BYTES_PER_NODE;
      boolean isNull = !isKey && isPlain(scalar) && NULLS.contains(scalar.getValue());
      anchor.tree = Tree.scalar(isNull ? "" : scalar.getValue());
    } else {
      reach(level + 1, event);
      anchor.tree = event.is(Event.ID.SequenceStart) ? readList(level + 1) : readMapping(level + 1);
      parser.getEvent();
    }
    anchor.nodes = nodes - nodesBefore;
    anchor.height = deepest - level;
    deepest = Math.max(deepest, deepestBefore);
    return anchor.tree;
  }

  private Tree resolve(NodeEvent alias, int level) throws FormatException {
    Anchor anchor = anchors.get(alias.getAnchor());
    if (anchor == null) {
      throw error(
          alias.getStartMark(), "no anchor comes before this alias; quote text that starts with *");
    }
    if (anchor.tree == null) {
      throw error(alias.getStartMark(), "this alias is inside its own anchor");
    }
    reach(level + anchor.height, alias);
    nodes += anchor.nodes;
    nodesFromAliases += anchor.nodes;
    FormatException.checkLimit(
        "nodes from YAML alias expansion", nodesFromAliases, MOST_NODES_FROM_ALIASES);
    return anchor.tree;
  }

  private void reach(int level, Event event) throws FormatException {
    if (level > Tree.MOST_LEVELS) {
      throw error(event.getStartMark(), "it nests deeper than " + Tree.MOST_LEVELS + " levels");
    }
    deepest = Math.max(deepest, level);
  }

  private Tree readList(int level) throws FormatException {
    List<Tree> items = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      items.add(readNode(level, false));
    }
    return Tree.list(items);
  }

  private Tree readMapping(int level) throws FormatException {
    Map<String, Tree> members = new LinkedHashMap<>();
    List<Tree> merged = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      Event start = parser.peekEvent();
      Tree key = readNode(level, true);
      if (key.kind() != Tree.Kind.SCALAR) {
        throw error(
            start.getStartMark(),
            "a list or mapping cannot be a key; quote text that starts with { or [");
      }
      Tree value = readNode(level, false);
      if (start instanceof ScalarEvent scalar && isPlain(scalar) && key.scalar().equals("<<")) {
        List<Tree> sources = value.kind() == Tree.Kind.LIST ? value.items() : List.of(value);
        if (!sources.stream().allMatch(Tree::isMapping)) {
          throw error(start.getStartMark(), "<< takes a mapping or a list of mappings");
        }
        merged.addAll(sources);
      } else if (members.put(key.scalar(), value) != null) {
        throw error(start.getStartMark(), "the key " + Text.quote(key.scalar()) + " is repeated");
      }
    }
    // A mapping's own keys win, and then those of the earlier source.
    merged.forEach(source -> source.members().forEach(members::putIfAbsent));
    return Tree.mapping(members);
  }

  /** Neither quoted nor tagged, so that its spelling decides what it is. */
  private static boolean isPlain(ScalarEvent scalar) {
    return scalar.getImplicit().canOmitTagInPlainScalar();
  }

  private static FormatException error(Mark mark, String problem) {
    return new FormatException(
        "the YAML is not valid at line %s, column %s: %s"
            .formatted(mark.getLine() + 1, mark.getColumn() + 1, problem));
  }
}
