package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.Caller;

/** The way back to the client while one of its requests is running. */
interface Backchannel {
  /** Puts the form to the person, and waits for the answer. */
  Caller.Answer ask(ApprovalForm form);

  /** Tells how many of a fetch's bytes have arrived, if the client wants to know. */
  void progress(long bytes, long totalBytes);

  /** Whether a client can drop a question without the server ever hearing of it. */
  boolean mayAbandonQuestions();
}
