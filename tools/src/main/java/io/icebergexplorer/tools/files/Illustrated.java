package io.icebergexplorer.tools.files;

import java.util.Optional;

/** A result that comes with a picture, which is no part of its structured form. */
public interface Illustrated {
  /** In Base64. */
  Optional<String> png();
}
