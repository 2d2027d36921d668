package io.icebergexplorer.server.http;

import io.icebergexplorer.config.TlsConfig;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Speaks TLS, and takes up a renewed certificate with the first connection after its files change.
 */
final class TlsConnections extends SslConnectionFactory {
  private static final Logger LOG = LoggerFactory.getLogger(TlsConnections.class);

  private final TlsConfig files;
  private List<Long> modified;

  TlsConnections(TlsConfig files) {
    super(new SslContextFactory.Server(), HttpVersion.HTTP_1_1.asString());
    this.files = files;
    this.modified = modified(files);
    getSslContextFactory().setSslContext(ServerCertificate.read(files).context());
  }

  @Override
  public Connection newConnection(Connector connector, EndPoint endPoint) {
    renewIfChanged();
    return super.newConnection(connector, endPoint);
  }

  private synchronized void renewIfChanged() {
    List<Long> now = modified(files);
    if (now.equals(modified)) {
      return;
    }
    modified = now;
    try {
      SSLContext renewed = ServerCertificate.read(files).context();
      getSslContextFactory().reload(factory -> factory.setSslContext(renewed));
    } catch (Exception e) {
      LOG.warn("The earlier certificate stays in use. {}", e.getMessage());
    }
  }

  private static List<Long> modified(TlsConfig files) {
    return List.of(
        files.certificate().toFile().lastModified(), files.key().toFile().lastModified());
  }
}
