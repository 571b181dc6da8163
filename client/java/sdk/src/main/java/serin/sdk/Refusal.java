package serin.sdk;

/** Why the config service turned a client away. Unlike an outage, it takes a person to mend. */
public enum Refusal {
  NONE,
  ACCESS_KEY,
  SETTINGS
}
