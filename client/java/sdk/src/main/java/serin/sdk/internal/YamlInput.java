package serin.sdk.internal;

import java.util.BitSet;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Constant;

/**
 * A whole text for SnakeYAML's scanner, so that it takes what the server's libyaml does.
 * SnakeYAML's own reader needs quadratic time for a long line, and its scanner refuses a tab
 * between two tokens.
 */
final class YamlInput extends StreamReader {
  private final int[] text;

  /** The tabs that the scanner sees as spaces. It still copies them into scalars as tabs. */
  private final BitSet separators = new BitSet();

  private int index;
  private int line;
  private int column;

  YamlInput(String yaml) throws FormatException {
    super("");
    if (!isPrintable(yaml)) {
      throw new FormatException("YAML cannot hold control characters");
    }
    text = yaml.codePoints().toArray();
    boolean inIndent = true;
    for (int i = 0; i < text.length; i++) {
      int c = text[i];
      if (c == '\t' && !inIndent && text[i - 1] != '\\') {
        separators.set(i);
      }
      inIndent = c == '\r' || Constant.LINEBR.has(c) || (inIndent && (c == ' ' || c == '\t'));
    }
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    int at = index + ahead;
    if (at >= text.length) {
      return 0;
    }
    return separators.get(at) ? ' ' : text[at];
  }

  @Override
  public void forward(int length) {
    for (int end = Math.min(index + length, text.length); index < end; ) {
      int c = text[index++];
      if (Constant.LINEBR.has(c) || (c == '\r' && peek() != '\n')) {
        line++;
        column = 0;
      } else {
        column++;
      }
    }
  }

  @Override
  public String prefix(int length) {
    return new String(text, index, Math.min(length, text.length - index));
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    forward(length);
    return prefix;
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, text, index);
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }

  /** The scanner uses this only for its limit on size, which is below a namespace's. */
  @Override
  public int getDocumentIndex() {
    return 0;
  }
}
