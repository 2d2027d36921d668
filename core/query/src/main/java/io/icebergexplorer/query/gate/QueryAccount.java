package io.icebergexplorer.query.gate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.CallObserver;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.storage.DataAccess;
import io.icebergexplorer.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One query's way through the gate, and its line in the ledger. A permit's price is reserved before
 * it is issued, so a process that dies leaves it spent. Issuing a permit ends the one before.
 */
public final class QueryAccount {
  private static final Logger LOG = LoggerFactory.getLogger(QueryAccount.class);

  private final DataAccess data;
  private final Ledger ledger;
  private final Budget budget;
  private final Lakehouse lakehouse;
  private final Call call;
  private final String sql;
  private final Approvals.Run approvals;
  private final Cost metadataBefore;
  private final Cost metadataRetriedBefore;
  private final Instant start = Instant.now();
  private List<String> tables = List.of();
  private @Nullable Verdict strictest;
  private OptionalLong id = OptionalLong.empty();
  private @Nullable Permit open;
  private @Nullable Judgement needsQuestion;
  private boolean pricing = true;
  private Cost footers = Cost.ZERO;
  private Cost read = Cost.ZERO;
  private Cost retried = Cost.ZERO;
  private Cost approved = Cost.ZERO;
  private Cost passed = Cost.ZERO;
  private long unaskedBytes;

  public QueryAccount(
      DataAccess data,
      Ledger ledger,
      Approvals approvals,
      Budget budget,
      Lakehouse lakehouse,
      Call call,
      String sql) {
    this.data = data;
    this.ledger = ledger;
    this.budget = budget;
    this.lakehouse = lakehouse;
    this.call = call;
    this.sql = sql;
    this.approvals = approvals.forRun(call, budget.engine(), sql);
    this.metadataBefore = call.metadata().read();
    this.metadataRetriedBefore = call.metadata().retried();
  }

  public Budget budget() {
    return budget;
  }

  /** Names the query's tables for its line in the ledger. */
  public void concerns(List<String> names) {
    tables = names;
  }

  /** The verdict that a query of this price would get now. It reserves nothing. */
  public Judgement judge(Cost price, Optional<Cost> worstCase) {
    Judgement judgement = preview(price, worstCase);
    note(judgement.verdict());
    return judgement;
  }

  private Judgement preview(Cost price, Optional<Cost> worstCase) {
    if (price.equals(Cost.ZERO) && worstCase.isPresent()) {
      return new Judgement(Verdict.ALLOWED, "its first stage is cached");
    }
    try {
      return budget.judge(Cost.ZERO, price, price.equals(Cost.ZERO) ? Ledger.Totals.NONE : today());
    } catch (ExplorerException e) {
      if (e.isBug() || e.isCancellation()) {
        throw e;
      }
      return new Judgement(Verdict.REFUSED, "no data can be read. " + Words.clause(e.getMessage()));
    }
  }

  /** The most that the query can still fetch under each verdict, the mildest first. */
  public List<Cost> rooms() {
    try {
      // The ledger counts an open permit in full, though only what it has used is spent.
      Ledger.Totals today = today();
      long unused = open == null ? 0 : open.price().bytes() - open.used().bytes();
      return budget.rooms(
          read(),
          new Ledger.Totals(
              today.bytes() - unused,
              today.requests(),
              today.unaskedBytes() - (open == null || open.asked() ? 0 : unused)));
    } catch (ExplorerException e) {
      LOG.debug("No data can be read", e);
      return List.of();
    }
  }

  /** False if {@link #permitFooters} would say no whatever was spent today. It reads no ledger. */
  public boolean footersAreWithinLimits(Cost price) {
    return budget.judge(spentOnFooters(), price, Ledger.Totals.NONE).verdict() == Verdict.ALLOWED;
  }

  /** Lets pricing read footers, if that needs nobody's approval. */
  public Optional<Permit> permitFooters(Cost price) {
    settle();
    pricing = true;
    try {
      return reserve(footers, price, false).verdict() == Verdict.ALLOWED
          ? Optional.ofNullable(open)
          : Optional.empty();
    } catch (ExplorerException e) {
      LOG.debug("Pricing without footers", e);
      return Optional.empty();
    }
  }

  /** Whether the person has been shown a total, and has said yes to it. */
  public boolean wasApproved() {
    return !approved.equals(Cost.ZERO);
  }

  /** Takes the person's yes to a total, given through the client's own prompt. */
  public void confirm(Cost total) {
    approved = total;
  }

  /** Lets the query fetch {@code price} more, and asks the person first if it must. */
  public Permit permit(Cost price, PlanReport report) {
    Optional<Permit> permit = permitUnlessQuestion(price);
    while (permit.isEmpty()) {
      seekApproval(price, price, () -> report);
      permit = permitUnlessQuestion(price);
    }
    return permit.get();
  }

  /**
   * Lets the query fetch {@code price} more, judged with what it has read so far. Empty if that
   * needs {@link #seekApproval} first.
   *
   * @throws ExplorerException if the gate refuses the query
   */
  public Optional<Permit> permitUnlessQuestion(Cost price) {
    settle();
    pricing = false;
    if (price.equals(Cost.ZERO)) {
      note(Verdict.FREE);
      return Optional.of(new Permit(data, price, false));
    }
    Judgement judgement = reserve(read, price, read.plus(price).within(approved));
    note(judgement.verdict());
    if (open != null) {
      passed = read.plus(price);
    } else if (judgement.verdict() == Verdict.NEEDS_CONFIRMATION) {
      needsQuestion = judgement;
    } else {
      throw ErrorCode.REFUSED.error(
          "The query would fetch %s, and %s. Nobody can approve it."
              .formatted(read.plus(price).inWords(), judgement.reason()));
    }
    return Optional.ofNullable(open);
  }

  /**
   * Puts the query to the person. It must then be judged again, since others may have spent or
   * fetched while the person thought.
   *
   * @param rest the most that it may need from here on, which one approval covers
   * @return the total that they approved, or empty if it only waited for another run of its SQL
   * @throws ExplorerException unless that is so
   */
  public Optional<Cost> seekApproval(Cost price, Cost rest, Supplier<PlanReport> report) {
    ApprovalRequest request =
        new ApprovalRequest(
            budget, sql, read.plus(price.max(rest)), read, requireNonNull(needsQuestion));
    Optional<Caller.Answer> answer = approvals.ask(() -> request.question(report.get()));
    Optional<ExplorerException> refusal = answer.flatMap(request::refusal);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
    lakehouse.checkStillLoadable();
    if (answer.isEmpty()) {
      return Optional.empty();
    }
    approved = request.most();
    return Optional.of(approved);
  }

  /** What pricing read: manifests and footers. */
  public Cost spent() {
    return spentOnFooters().plus(call.metadata().read().minus(metadataBefore));
  }

  /** The part of the call's metadata that this query's line in the ledger accounts for. */
  public Cost metadata() {
    return call.metadata()
        .read()
        .minus(metadataBefore)
        .plus(call.metadata().retried().minus(metadataRetriedBefore));
  }

  /** What the run fetched. */
  public Cost read() {
    return read.plus(pricing ? Cost.ZERO : inUse());
  }

  /** The total that the gate last let the run reach. */
  public Cost passed() {
    return passed;
  }

  /** Failed attempts, which no price includes. */
  public Cost retried() {
    return retried
        .plus(call.metadata().retried().minus(metadataRetriedBefore))
        .plus(open == null ? Cost.ZERO : open.meter().retried());
  }

  /** Gives back what was reserved and not used. If the ledger cannot take that, it stays spent. */
  public void close(String outcome) {
    settle();
    approvals.close();
    call.caller()
        .observer()
        .queryEnded(
            new CallObserver.Query(
                start,
                budget.engine(),
                Optional.ofNullable(strictest)
                    .map(verdict -> verdict.name().toLowerCase(Locale.ROOT)),
                outcome,
                footers.plus(read).plus(retried)));
    // SQL that did not even get a price is not worth a line.
    boolean failedForFree =
        spent().equals(Cost.ZERO)
            && id.isEmpty()
            && !outcome.equals(Ledger.DONE)
            && !outcome.equals(Ledger.PRICED);
    if (failedForFree) {
      return;
    }
    if (id.isEmpty()) {
      ledger.addWithoutWaiting(entry(outcome, Cost.ZERO, 0), tables);
      return;
    }
    try {
      write(outcome, Cost.ZERO, 0);
    } catch (ExplorerException e) {
      LOG.warn("{}", e.getMessage());
    }
  }

  /** Judges and reserves in one transaction, and leaves a permit open if the query may go on. */
  private Judgement reserve(Cost before, Cost price, boolean asked) {
    record Reservation(Judgement judgement, long id, boolean granted) {}
    Reservation reservation =
        ledger.atomically(
            () -> {
              OptionalLong line = OptionalLong.of(write(Ledger.UNFINISHED, Cost.ZERO, 0));
              Judgement judgement = budget.judge(before, price, today());
              boolean granted =
                  judgement.verdict() == Verdict.ALLOWED
                      || (asked && judgement.verdict() == Verdict.NEEDS_CONFIRMATION);
              if (granted) {
                ledger.write(line, entry(Ledger.UNFINISHED, price, asked ? 0 : price.bytes()));
              }
              return new Reservation(judgement, line.getAsLong(), granted);
            });
    id = OptionalLong.of(reservation.id());
    open = reservation.granted() ? new Permit(data, price, asked) : null;
    return reservation.judgement();
  }

  private void note(Verdict verdict) {
    strictest = strictest == null ? verdict : Comparators.max(strictest, verdict);
  }

  private void settle() {
    if (open == null) {
      return;
    }
    open.meter().close();
    Cost used = open.used();
    footers = footers.plus(pricing ? used : Cost.ZERO);
    read = read.plus(pricing ? Cost.ZERO : used);
    retried = retried.plus(open.meter().retried());
    unaskedBytes += open.asked() ? 0 : used.bytes();
    open = null;
  }

  private long write(String outcome, Cost reserved, long reservedUnasked) {
    long line = ledger.write(id, entry(outcome, reserved, reservedUnasked));
    ledger.writeTables(line, tables);
    return line;
  }

  private Ledger.Entry entry(String outcome, Cost reserved, long reservedUnasked) {
    return new Ledger.Entry(
        Instant.now(),
        budget.engine(),
        sql,
        outcome,
        spent().plus(read).plus(retried()).plus(reserved),
        unaskedBytes + reservedUnasked,
        read.bytes(),
        wasApproved());
  }

  private Cost spentOnFooters() {
    return footers.plus(pricing ? inUse() : Cost.ZERO);
  }

  private Cost inUse() {
    return open == null ? Cost.ZERO : open.used();
  }

  /** The caller's totals of the day, with what this query has reserved. */
  public Ledger.Totals today() {
    return ledger.totals(budget.engine(), ledger.startOfDay());
  }
}
