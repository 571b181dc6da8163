package serin.sdk;

import java.util.List;

/**
 * The state of a client's stream.
 *
 * @param address the replica being followed, or empty
 * @param error why no replica is being followed, or empty
 * @param refusal whether that is because the service turned the client away
 * @param replicas the configured addresses and the discovered ones, sorted
 */
public record ConnectionStatus(
    String address, String error, Refusal refusal, List<String> replicas) {}
