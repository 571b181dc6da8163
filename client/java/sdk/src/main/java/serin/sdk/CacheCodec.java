package serin.sdk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.FormattingStyle;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import serin.sdk.internal.Text;

/** The bytes of a cache file, which all the SDKs share. docs/reference/sdk.md gives the format. */
final class CacheCodec {
  private static final String MAGIC = "serin-cache ";
  private static final String PLAIN = "serin-cache 1";
  private static final String ENCRYPTED = "serin-cache 2";
  private static final int HEADING_BYTES = PLAIN.length() + " 0123456789abcdef\n".length();
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final Gson GSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .setFormattingStyle(FormattingStyle.PRETTY.withIndent(" "))
          .create();

  private record Body(
      Boolean hasSecrets,
      List<String> releases,
      Long revision,
      Map<String, String> values,
      String viewId) {
    Body {
      releases = List.copyOf(releases);
      Objects.requireNonNull(revision);
      values.values().forEach(Objects::requireNonNull);
      Objects.requireNonNull(viewId);
    }
  }

  private final String accessKey;
  private final String previousAccessKey;

  CacheCodec(String accessKey, String previousAccessKey) {
    this.accessKey = accessKey;
    this.previousAccessKey = previousAccessKey;
  }

  /** 64-bit FNV-1a, in hexadecimal. */
  static String fingerprint(byte[] bytes) {
    long hash = 0xcbf29ce484222325L;
    for (byte next : bytes) {
      hash = (hash ^ (next & 0xFF)) * 0x100000001b3L;
    }
    return HexFormat.of().toHexDigits(hash);
  }

  /** Encrypts only a view with secrets, so that any other outlasts a rotation of keys. */
  byte[] encode(String namespace, View view, long revision, boolean hasSecrets) throws IOException {
    Map<String, String> sorted = new TreeMap<>(Text.BYTE_ORDER);
    sorted.putAll(view.values());
    Body body = new Body(hasSecrets, view.releases(), revision, sorted, view.id());
    byte[] stored = (GSON.toJson(body) + "\n").getBytes(UTF_8);
    if (hasSecrets) {
      stored = encrypt(namespace, stored);
    }
    return join(heading(hasSecrets ? ENCRYPTED : PLAIN, stored).getBytes(UTF_8), stored);
  }

  Cache.Entry decode(String namespace, byte[] file) throws IOException {
    int split = Math.min(file.length, HEADING_BYTES);
    String heading = new String(file, 0, split, ISO_8859_1);
    byte[] stored = Arrays.copyOfRange(file, split, file.length);
    boolean encrypted = heading.startsWith(ENCRYPTED + " ");
    if (heading.startsWith(MAGIC) && !encrypted && !heading.startsWith(PLAIN + " ")) {
      throw new IOException("it is of a version that this library does not know");
    }
    if (!heading.equals(heading(encrypted ? ENCRYPTED : PLAIN, stored))) {
      throw damaged();
    }
    byte[] json = encrypted ? decrypt(accessKey, namespace, stored) : stored;
    boolean underPreviousKey = json == null;
    if (underPreviousKey) {
      json = decrypt(previousAccessKey, namespace, stored);
    }
    if (json == null) {
      throw new IOException(
          accessKey.isEmpty() && previousAccessKey.isEmpty()
              ? "it is encrypted under an access key, and this client has none; set"
                  + " SERIN_ACCESS_KEY"
              : "it is encrypted under another access key; to start from it after a rotation, set"
                  + " SERIN_PREVIOUS_ACCESS_KEY to the key that this client last ran with");
    }
    Body body = parse(json);
    boolean hasSecrets = Objects.requireNonNullElse(body.hasSecrets, !accessKey.isEmpty());
    View view = new View(body.viewId, body.releases, body.values, hasSecrets);
    return new Cache.Entry(view, body.revision, encrypted, underPreviousKey);
  }

  private static Body parse(byte[] json) throws IOException {
    try {
      return Objects.requireNonNull(GSON.fromJson(new String(json, UTF_8), Body.class));
    } catch (RuntimeException e) {
      // Not chained, since its message may quote the values.
      throw damaged();
    }
  }

  private byte[] encrypt(String namespace, byte[] json) throws IOException {
    if (accessKey.isEmpty()) {
      throw new IOException("it has secrets, and no access key to encrypt them under");
    }
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    try {
      return join(nonce, cipher(Cipher.ENCRYPT_MODE, accessKey, namespace, nonce).doFinal(json));
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot encrypt with AES-256-GCM: " + e, e);
    }
  }

  /** Null unless the key and the namespace are the same, and not a bit has been changed. */
  private static byte[] decrypt(String key, String namespace, byte[] sealed) throws IOException {
    if (key.isEmpty() || sealed.length < NONCE_BYTES + TAG_BYTES) {
      return null;
    }
    try {
      return cipher(Cipher.DECRYPT_MODE, key, namespace, Arrays.copyOf(sealed, NONCE_BYTES))
          .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
    } catch (AEADBadTagException e) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot decrypt with AES-256-GCM: " + e, e);
    }
  }

  /** Access keys are random, so one HMAC makes a cipher's key of them. */
  private static Cipher cipher(int mode, String key, String namespace, byte[] nonce)
      throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(mac.doFinal(ENCRYPTED.getBytes(UTF_8)), "AES"),
        new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
    cipher.updateAAD(Text.lower(namespace).getBytes(UTF_8));
    return cipher;
  }

  private static String heading(String version, byte[] stored) {
    return version + " " + fingerprint(stored) + "\n";
  }

  private static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }

  private static IOException damaged() {
    return new IOException("it is damaged");
  }
}
