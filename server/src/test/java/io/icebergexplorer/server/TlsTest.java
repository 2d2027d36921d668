package io.icebergexplorer.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.RunningServer;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** HTTPS from PEM files, with a client that trusts only the root which signed them. */
@Timeout(60)
class TlsTest {
  private static final String TOKEN = "ana-0123456789abcdef";
  private static final KeyPair ROOT = keys("EC");
  private static final KeyPair INTERMEDIATE = keys("EC");
  private static final Instant FAR_OFF = Instant.parse("2999-01-01T00:00:00Z");

  @TempDir Path folder;
  Path config;
  Path certificate;
  Path key;

  @BeforeEach
  void writeConfig() {
    certificate = folder.resolve("fullchain.pem");
    key = folder.resolve("key.pem");
    config =
        DemoCatalog.config(
            URI.create("http://127.0.0.1"),
            folder,
            """
        "http": {"tokens": {"ana": "%s"}, "tls": {"certificate": "fullchain.pem", "key": "key.pem"}}
        """
                .formatted(TOKEN));
  }

  @Test
  @Tag("slow")
  void servesMcpAndTakesUpEachRenewalThatFits() throws Exception {
    KeyPair first = keys("RSA");
    install(first, FAR_OFF, new JcaPKCS8Generator(first.getPrivate(), null));
    try (RunningServer server = RunningServer.start(Main::run, "--config", config)) {
      assertThat(server.uri().getScheme()).isEqualTo("https");
      assertThat(servedKey(server)).isEqualTo(first.getPublic());

      // Written without PKCS #8 these are an RSA PRIVATE KEY, as cert-manager makes by default.
      KeyPair second = keys("RSA");
      install(second, FAR_OFF, second.getPrivate());
      assertThat(servedKey(server)).isEqualTo(second.getPublic());

      KeyPair third = keys("EC");
      install(third, FAR_OFF, first.getPrivate());
      assertThat(servedKey(server)).isEqualTo(second.getPublic());

      write(key, new JcaPKCS8Generator(third.getPrivate(), null));
      Files.writeString(key, "\ufeff" + Files.readString(key).replace("\n", "\r\n"));
      assertThat(servedKey(server)).isEqualTo(third.getPublic());

      assertThatThrownBy(
              () ->
                  HttpClient.newHttpClient()
                      .send(
                          HttpRequest.newBuilder(
                                  URI.create("http://" + server.uri().getAuthority() + "/health"))
                              .build(),
                          HttpResponse.BodyHandlers.discarding()))
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void doesNotStartOnFilesThatCannotWork() throws Exception {
    KeyPair pair = keys("EC");
    assertRefused("http.tls.certificate: " + certificate + " does not exist");
    install(pair, FAR_OFF, new JcaPKCS8Generator(keys("EC").getPrivate(), null));
    assertRefused("is not the key of the first certificate");
    write(key, pair.getPublic());
    assertRefused("holds no -----BEGIN PRIVATE KEY-----");
    write(
        key,
        new JcaPKCS8Generator(
            pair.getPrivate(),
            new JceOpenSSLPKCS8EncryptorBuilder(JcaPKCS8Generator.PBE_SHA1_3DES)
                .setPassword("made-up".toCharArray())
                .build()));
    assertRefused("has a passphrase");
    install(
        pair,
        Instant.parse("2021-01-01T00:00:00Z"),
        new JcaPKCS8Generator(pair.getPrivate(), null));
    assertRefused("expired at 2021-01-01T00:00:00Z");
    Files.writeString(certificate, Files.readString(certificate).substring(0, 100));
    assertRefused("a whole PEM file");
    Files.writeString(config, Files.readString(config).replace("key.pem", ""));
    assertRefused("http.tls.key is missing");
  }

  private void assertRefused(String words) {
    CommandRun run = CommandRun.of(Main::run, "serve", "--http", "0", "--config", config);
    assertThat(run.err()).startsWith("invalid_config: ").contains(words);
  }

  /** Makes a request on a new connection. */
  private static PublicKey servedKey(RunningServer server) throws Exception {
    KeyStore roots = KeyStore.getInstance("PKCS12");
    roots.load(null, null);
    roots.setCertificateEntry("root", sign("root", ROOT, "root", ROOT, FAR_OFF));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    HttpResponse<String> response =
        HttpClient.newBuilder()
            .sslContext(context)
            .build()
            .send(
                new StatelessClient(server, TOKEN).request("tools/list", Map.of()).build(),
                HttpResponse.BodyHandlers.ofString());
    assertThat(response.body()).contains("run_query");
    return response.sslSession().orElseThrow().getPeerCertificates()[0].getPublicKey();
  }

  private void install(KeyPair pair, Instant expires, Object keyBlock) throws Exception {
    write(
        certificate,
        sign("server", pair, "intermediate", INTERMEDIATE, expires),
        sign("intermediate", INTERMEDIATE, "root", ROOT, FAR_OFF));
    write(key, keyBlock);
  }

  private static void write(Path file, Object... blocks) throws IOException {
    try (JcaPEMWriter pem = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      for (Object block : blocks) {
        pem.writeObject(block);
      }
    }
  }

  @SuppressWarnings("JavaUtilDate") // The builder takes nothing else.
  private static X509Certificate sign(
      String name, KeyPair subject, String issuerName, KeyPair issuer, Instant expires)
      throws Exception {
    return new JcaX509CertificateConverter()
        .getCertificate(
            new JcaX509v3CertificateBuilder(
                    new X500Principal("CN=" + issuerName),
                    BigInteger.ONE,
                    Date.from(Instant.EPOCH),
                    Date.from(expires),
                    new X500Principal("CN=" + name),
                    subject.getPublic())
                .addExtension(
                    Extension.basicConstraints, true, new BasicConstraints(!name.equals("server")))
                .addExtension(
                    Extension.subjectAlternativeName,
                    false,
                    new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(issuer.getPrivate())));
  }

  private static KeyPair keys(String algorithm) {
    try {
      return KeyPairGenerator.getInstance(algorithm).generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
