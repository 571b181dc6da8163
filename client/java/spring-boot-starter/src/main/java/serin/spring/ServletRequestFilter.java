package serin.spring;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.DisconnectedClientHelper;
import org.springframework.web.util.UrlPathHelper;

/** Records the requests of a Spring MVC application. */
final class ServletRequestFilter extends OncePerRequestFilter implements Ordered {
  private final RequestRecorder recorder;

  ServletRequestFilter(RequestRecorder recorder) {
    this.recorder = recorder;
  }

  /** Outside the application's filters, whose faults count too. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE + 1;
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return recorder.isProbe(UrlPathHelper.rawPathInstance.getPathWithinApplication(request));
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    long start = System.nanoTime();
    try {
      chain.doFilter(request, response);
    } catch (IOException | ServletException | RuntimeException | Error failure) {
      recorder.record(start, !DisconnectedClientHelper.isClientDisconnectedException(failure));
      throw failure;
    }
    Runnable record = () -> recorder.record(start, response.getStatus() >= 500);
    if (request.isAsyncStarted()) {
      request.getAsyncContext().addListener(new OnComplete(record));
    } else {
      record.run();
    }
  }

  private record OnComplete(Runnable action) implements AsyncListener {
    @Override
    public void onComplete(AsyncEvent event) {
      action.run();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
      event.getAsyncContext().addListener(this);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onError(AsyncEvent event) {}
  }
}
