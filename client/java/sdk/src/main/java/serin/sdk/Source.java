package serin.sdk;

/** Where values came from, from worst to best. */
public enum Source {
  /** Nothing has been loaded. */
  NONE,
  /** The last good release of an earlier run, which no replica has confirmed. */
  CACHE,
  /** A file in the local directory. */
  LOCAL,
  /** The config service. */
  REMOTE
}
