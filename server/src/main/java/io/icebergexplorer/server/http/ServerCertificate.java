package io.icebergexplorer.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.icebergexplorer.config.TlsConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.input.BOMInputStream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.util.encoders.DecoderException;

/** A certificate chain with its private key, read from PEM files and found to fit. */
public record ServerCertificate(List<X509Certificate> chain, PrivateKey key) {
  private static final int LARGEST_FILE = 1 << 20;
  private static final char[] NO_PASSWORD = {};

  public static ServerCertificate read(TlsConfig files) {
    ServerCertificate read = new ServerCertificate(chain(files.certificate()), key(files.key()));
    if (!read.keyFits()) {
      throw invalid(
          "key",
          files.key(),
          "is not the key of the first certificate in "
              + files.certificate()
              + ". Put the server's own certificate first, and give its key");
    }
    if (read.expires().isBefore(Instant.now())) {
      throw invalid(
          "certificate", files.certificate(), "expired at " + read.expires() + ". Renew it");
    }
    return read;
  }

  public Instant expires() {
    return chain.get(0).getNotAfter().toInstant();
  }

  /** The key is left out. */
  @Override
  public String toString() {
    return chain.get(0).getSubjectX500Principal() + ", valid until " + expires();
  }

  SSLContext context() {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, NO_PASSWORD);
      store.setKeyEntry("server", key, NO_PASSWORD, chain.toArray(X509Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, NO_PASSWORD);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw ErrorCode.INVALID_CONFIG.error(
          "http.tls cannot be used ("
              + ExplorerException.rootMessage(e)
              + "). List each certificate once, before the one that signed it.",
          e);
    }
  }

  /** A wrong key would let the server start, and fail every handshake without a word. */
  private boolean keyFits() {
    try {
      Signature signature =
          Signature.getInstance(
              switch (key.getAlgorithm()) {
                case "RSA" -> "SHA256withRSA";
                case "EC" -> "SHA256withECDSA";
                default -> key.getAlgorithm();
              });
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(chain.get(0).getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static List<X509Certificate> chain(Path file) {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (X509CertificateHolder block :
          Iterables.filter(blocks(file), X509CertificateHolder.class)) {
        chain.add(new JcaX509CertificateConverter().getCertificate(block));
      }
    } catch (IOException | GeneralSecurityException | DecoderException e) {
      throw unreadable("certificate", file, e);
    }
    if (chain.isEmpty()) {
      throw invalid("certificate", file, "holds no -----BEGIN CERTIFICATE-----. Give a PEM file");
    }
    return chain;
  }

  private static PrivateKey key(Path file) {
    try {
      for (Object block : blocks(file)) {
        if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo) {
          throw invalid(
              "key",
              file,
              "has a passphrase. Write a copy without one: openssl pkey -in KEY -out COPY");
        }
        if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
            instanceof PrivateKeyInfo key) {
          return new JcaPEMKeyConverter().getPrivateKey(key);
        }
      }
    } catch (IOException | DecoderException e) {
      throw unreadable("key", file, e);
    }
    throw invalid("key", file, "holds no -----BEGIN PRIVATE KEY-----. Give a PEM file");
  }

  private static List<Object> blocks(Path file) throws IOException {
    List<Object> blocks = new ArrayList<>();
    try (InputStream in = BOMInputStream.builder().setPath(file).get();
        PEMParser pem =
            new PEMParser(new StringReader(new String(in.readNBytes(LARGEST_FILE), UTF_8)))) {
      for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
        blocks.add(block);
      }
    }
    return blocks;
  }

  private static ExplorerException unreadable(String setting, Path file, Exception cause) {
    return invalid(
        setting,
        file,
        Files.exists(file)
            ? "cannot be read ("
                + Words.shorten(cause.toString(), 200)
                + "). Check its permissions, and that it is a whole PEM file"
            : "does not exist. Correct the path");
  }

  private static ExplorerException invalid(String setting, Path file, String problem) {
    return ErrorCode.INVALID_CONFIG.error(
        "http.tls." + setting + ": " + file + " " + problem + ".");
  }
}
