package serin.sdk.internal;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads JSON, and keeps each number's spelling. */
final class JsonTrees {
  private static final Pattern POSITION = Pattern.compile(" at line \\d+ column \\d+");

  private JsonTrees() {}

  static Tree read(String text) throws FormatException {
    JsonReader reader = new JsonReader(new StringReader(text));
    reader.setStrictness(Strictness.STRICT);
    reader.setNestingLimit(Tree.MOST_LEVELS);
    try {
      Tree tree = read(reader);
      // In strict mode, this fails on anything but the end.
      reader.peek();
      return tree;
    } catch (IOException e) {
      // Gson's own messages advise on its API, and may quote the text.
      Matcher position = POSITION.matcher(reader.toString());
      throw new FormatException(
          "the JSON is not valid, or is nested too deep,"
              + (position.find() ? position.group() : ""));
    }
  }

  private static Tree read(JsonReader reader) throws IOException {
    JsonToken token = reader.peek();
    if (token == JsonToken.BEGIN_ARRAY) {
      List<Tree> items = new ArrayList<>();
      for (reader.beginArray(); reader.hasNext(); ) {
        items.add(read(reader));
      }
      reader.endArray();
      return Tree.list(items);
    }
    if (token == JsonToken.BEGIN_OBJECT) {
      Map<String, Tree> members = new LinkedHashMap<>();
      for (reader.beginObject(); reader.hasNext(); ) {
        members.put(reader.nextName(), read(reader));
      }
      reader.endObject();
      return Tree.mapping(members);
    }
    if (token == JsonToken.NULL) {
      reader.nextNull();
      return Tree.scalar("");
    }
    return Tree.scalar(
        token == JsonToken.BOOLEAN ? String.valueOf(reader.nextBoolean()) : reader.nextString());
  }
}
