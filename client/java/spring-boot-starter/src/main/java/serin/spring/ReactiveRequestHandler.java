package serin.spring;

import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/**
 * Records the requests of a WebFlux application. Unlike a {@code WebFilter}, it sees the status
 * that an exception ends in.
 */
record ReactiveRequestHandler(HttpHandler next, RequestRecorder recorder) implements HttpHandler {
  @Override
  public Mono<Void> handle(ServerHttpRequest request, ServerHttpResponse response) {
    if (recorder.isProbe(request.getPath().pathWithinApplication().value())) {
      return next.handle(request, response);
    }
    long start = System.nanoTime();
    return next.handle(request, response)
        .doFinally(
            end -> {
              HttpStatusCode status = response.getStatusCode();
              recorder.record(
                  start,
                  end == SignalType.ON_ERROR || (status != null && status.is5xxServerError()));
            });
  }
}
