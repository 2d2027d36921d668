import { el, svg } from "./dom.js";
import { shorten, time } from "./format.js";
import { LabelRows } from "./labels.js";
import { changesOf, operationOf, recordsTouched } from "./lineage.js";

/** @typedef {import("./lineage.js").Commit} Commit */

const STEP = 30;
const MARGIN = 70;
const LANE_HEIGHT = 74;
const FIRST_LANE = 46;
const COMMITS_PER_TICK = 5;
// A time nearer to the edge than this would be cut off.
const HALF_A_TICK = 60;

/** The snapshot graph. Only what is scrolled into view is drawn, so any history stays quick. */
export class SnapshotGraph {
  #commits;
  #onSelect;
  #largest;
  #height;
  #selected = -1;
  #step = STEP;
  #picture = svg("svg");
  #track = el("div", { class: "track" }, this.#picture);
  #scroller = el(
    "div",
    {
      class: "graph",
      role: "listbox",
      tabindex: 0,
      "aria-orientation": "horizontal",
      "aria-label": "Snapshots, oldest first. Arrow keys move between them.",
    },
    this.#track,
  );
  #tooltip = el("div", { class: "tooltip", role: "tooltip", hidden: "" });
  element = el("div", { class: "graph-frame" }, this.#scroller, this.#tooltip);

  /**
   * @param {Commit[]} commits
   * @param {(commit: Commit) => void} onSelect
   */
  constructor(commits, onSelect) {
    this.#commits = commits;
    this.#onSelect = onSelect;
    this.#largest = commits.reduce(
      (most, commit) => Math.max(most, recordsTouched(commit.snapshot)),
      1,
    );
    this.#height =
      FIRST_LANE +
      LANE_HEIGHT * commits.reduce((most, commit) => Math.max(most, commit.lane), 0) +
      58;
    this.#scroller.addEventListener("scroll", () => this.#draw());
    this.#scroller.addEventListener("keydown", (event) => this.#move(event));
    this.#scroller.addEventListener("pointerleave", () => this.#describe(undefined));
    this.#scroller.addEventListener("pointermove", (event) =>
      this.#describe(this.#commitAt(event)),
    );
    this.#scroller.addEventListener("click", (event) => {
      const commit = this.#commitAt(event);
      if (commit) this.select(commit);
    });
    new ResizeObserver(() => this.#reveal()).observe(this.#scroller);
  }

  /** @param {Commit} commit */
  select(commit) {
    this.#selected = commit.index;
    this.#reveal();
    this.#onSelect(commit);
  }

  focus() {
    this.#scroller.focus();
  }

  #reveal() {
    const { clientWidth, scrollLeft } = this.#scroller;
    const gaps = Math.max(1, this.#commits.length - 1);
    // A short history is spread out, and one that nearly fits is drawn closer.
    const fitting = Math.min(3 * STEP, (clientWidth - 2 * MARGIN) / gaps);
    this.#step = fitting >= 0.7 * STEP ? fitting : STEP;
    this.#track.style.width = `${Math.floor(2 * MARGIN + gaps * this.#step)}px`;
    const x = this.#x(this.#selected);
    if (x < scrollLeft + MARGIN || x > scrollLeft + clientWidth - MARGIN)
      this.#scroller.scrollLeft = x - clientWidth / 2;
    this.#draw();
  }

  #draw() {
    const { clientWidth, scrollLeft } = this.#scroller;
    const first = Math.max(0, Math.floor((scrollLeft - 2 * MARGIN) / this.#step));
    const last = Math.ceil((scrollLeft + clientWidth) / this.#step);
    const shown = this.#commits.slice(first, last + 1);
    // A screen reader is pointed at the selected snapshot, so that one is drawn even out of view.
    const selected = this.#commits[this.#selected];
    const drawn = selected && !shown.includes(selected) ? [...shown, selected] : shown;
    const edges = this.#commits.filter(
      (commit) => commit.index >= first && (commit.parent?.index ?? commit.index) <= last,
    );
    const tickEvery = Math.ceil((COMMITS_PER_TICK * STEP) / this.#step);
    const middle = scrollLeft + clientWidth / 2;
    const refLabels = this.#refLabels(shown, new LabelRows(scrollLeft, scrollLeft + clientWidth));
    this.#picture.setAttribute("width", String(clientWidth));
    this.#picture.setAttribute("height", String(this.#height));
    this.#picture.setAttribute("viewBox", `${scrollLeft} 0 ${clientWidth} ${this.#height}`);
    this.#picture.replaceChildren(
      svg("path", { class: "edge", d: edges.map((commit) => this.#edge(commit)).join("") }),
      ...shown
        .filter((commit) => commit.index % tickEvery === 0)
        .filter(
          (commit) => Math.abs(this.#x(commit.index) - middle) <= clientWidth / 2 - HALF_A_TICK,
        )
        .map((commit) => this.#tick(commit)),
      ...drawn.map((commit) => this.#node(commit, refLabels.get(commit))),
    );
    if (selected)
      this.#scroller.setAttribute("aria-activedescendant", `snapshot-${selected.index}`);
    this.#describe(undefined);
  }

  /** @param {Commit} commit */
  #edge(commit) {
    const x = this.#x(commit.index);
    const y = laneY(commit);
    if (!commit.parent)
      return commit.snapshot.parent_snapshot_id ? `M${x - 28} ${y}h3m4 0h3m4 0H${x}` : "";
    const fromX = this.#x(commit.parent.index);
    const fromY = laneY(commit.parent);
    const bend = fromX + this.#step / 2;
    return `M${fromX} ${fromY}C${bend} ${fromY} ${bend} ${y} ${fromX + this.#step} ${y}H${x}`;
  }

  /** @param {Commit} commit */
  #tick(commit) {
    return svg(
      "text",
      { class: "tick", x: this.#x(commit.index), y: this.#height - 8, "aria-hidden": "true" },
      time(commit.snapshot.committed_at).slice(0, 16),
    );
  }

  /**
   * Labels go above or else below their snapshots. Where there is no room for all, the selected
   * snapshot and the newest have the first claim, and the others keep a mark.
   * @param {Commit[]} shown
   * @param {LabelRows} labels
   */
  #refLabels(shown, labels) {
    const named = shown.filter((commit) => commit.refs.length > 0).reverse();
    const selected = named.filter((commit) => commit.index === this.#selected);
    return new Map(
      [...new Set([...selected, ...named])].map((commit) => {
        const [name = "", ...others] = commit.refs;
        const text = shorten(name, 16) + (others.length > 0 ? ` +${others.length}` : "");
        const [x, y] = [this.#x(commit.index), laneY(commit)];
        const place = labels.place(text, x, [y - 24, y + 32]);
        const below = place !== undefined && place.y > y;
        const mark = svg("path", {
          class: "mark",
          d: below ? "M-3 21h6L0 17z" : "M-3 -21h6L0 -17z",
        });
        const label = place && svg("text", { class: "ref", x: place.x - x, y: place.y - y }, text);
        return [commit, svg("g", {}, label, mark)];
      }),
    );
  }

  /**
   * @param {Commit} commit
   * @param {SVGElement | undefined} refLabel
   */
  #node(commit, refLabel) {
    const { snapshot, index, refs } = commit;
    const radius = 4 + 9 * Math.sqrt(recordsTouched(snapshot) / this.#largest);
    return svg(
      "g",
      {
        id: `snapshot-${index}`,
        class: `node ${operationOf(snapshot)}`,
        role: "option",
        transform: `translate(${this.#x(index)} ${laneY(commit)})`,
        "data-index": index,
        "aria-selected": String(index === this.#selected),
        "aria-posinset": index + 1,
        "aria-setsize": this.#commits.length,
        "aria-label": [
          snapshot.operation,
          snapshot.snapshot_id,
          time(snapshot.committed_at),
          ...refs,
        ].join(", "),
      },
      svg("circle", { class: "target", r: 14 }),
      svg("circle", { class: "ring", r: radius + 4 }),
      svg("circle", { class: "dot", r: radius }),
      refLabel,
    );
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const end = this.#commits.length - 1;
    const jumps = new Map([
      ["ArrowLeft", -1],
      ["ArrowRight", 1],
      ["PageUp", -25],
      ["PageDown", 25],
      ["Home", -end],
      ["End", end],
    ]);
    const jump = jumps.get(event.key);
    const commit =
      jump === undefined
        ? undefined
        : this.#commits[Math.max(0, Math.min(end, this.#selected + jump))];
    if (commit) {
      event.preventDefault();
      this.select(commit);
    }
  }

  /** @param {Commit | undefined} commit */
  #describe(commit) {
    this.#tooltip.hidden = !commit;
    if (!commit) return;
    const { snapshot, refs } = commit;
    const lines = [time(snapshot.committed_at), changesOf(snapshot), refs.join(", ")];
    this.#tooltip.replaceChildren(
      el("strong", {}, `${snapshot.operation} ${snapshot.snapshot_id}`),
      ...lines.map((line) => el("div", {}, line)),
    );
    const left = this.#x(commit.index) - this.#scroller.scrollLeft - this.#tooltip.offsetWidth / 2;
    this.#tooltip.style.left = `${Math.max(0, Math.min(left, this.#scroller.clientWidth - this.#tooltip.offsetWidth))}px`;
    this.#tooltip.style.top = `${laneY(commit) + 22}px`;
  }

  /** @param {Event} event */
  #commitAt(event) {
    const node = event.target instanceof Element ? event.target.closest(".node") : null;
    return node ? this.#commits[Number(node.getAttribute("data-index"))] : undefined;
  }

  /** @param {number} index */
  #x(index) {
    return MARGIN + index * this.#step;
  }
}

/** @param {Commit} commit */
function laneY(commit) {
  return FIRST_LANE + LANE_HEIGHT * commit.lane;
}
