package io.icebergexplorer.tools.query;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import java.util.Optional;
import java.util.function.UnaryOperator;

final class ConfirmQuery implements Tool<ConfirmQuery.Input, QueryResult> {
  /** A plan's whole price object is welcome, but only its bytes and requests are compared. */
  record ShownPrice(
      long bytes,
      long requests,
      Optional<Boolean> exact,
      Optional<Double> dollars,
      Optional<Cost> estimate) {}

  record Input(
      String planId,
      @Description("The plan's SQL, exactly.") String sql,
      @Description("The plan's price, or its worst_case if it is staged.") ShownPrice price) {}

  @Override
  public ToolSpec<Input, QueryResult> spec() {
    return new ToolSpec<>(
        "confirm_query",
        "Runs a plan that needs confirmation. The client shows these arguments to the user, who approves or declines.",
        Input.class,
        QueryResult.class,
        true);
  }

  @Override
  public QueryResult call(Input input, Visit visit) {
    ShownPrice price = input.price();
    if (price
        .dollars()
        .filter(shown -> shown != visit.config().rates().dollars(price.bytes(), price.requests()))
        .isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The dollars are not those of this price, so the user was shown something else. Pass the price exactly as explain_query gave it.");
    }
    Pager pager = new Pager(visit, Optional.empty(), UnaryOperator.identity());
    Answer answer =
        visit
            .queries()
            .confirm(
                input.planId(),
                input.sql(),
                new Cost(price.bytes(), price.requests()),
                pager.cap(visit.queries().engineOf(input.planId())));
    return QueryResult.of(pager.first(answer, input.sql().strip()));
  }
}
