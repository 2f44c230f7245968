// Where the next clip starts and ends. Both video frames belong to it.

/** @param {number} seconds */
function clock(seconds) {
  const hundredths = Math.floor(seconds * 100 + 1e-4);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

export class Selection {
  /** @param {import("../clips/player.js").ClipPlayer} player @param {HTMLFormElement} form */
  constructor(player, form) {
    this.player = player;
    this.form = form;
    /** @type {{ first?: number, last?: number }} */
    this.ends = {};
    this.isWatching = false;
    this.longest = Number(form.dataset.longest);
    this.row = player.addRow({ label: "Marked", colour: "" });
    // A short video may be wanted whole.
    if (player.settings.seconds <= this.longest) this.ends = { first: 0, last: player.settings.length - 1 };
    for (const end of /** @type {const} */ (["first", "last"])) {
      this.find(`[data-mark=${end}]`).addEventListener("click", () => this.mark(end));
      this.find(`[data-goto=${end}]`).addEventListener("click", () => player.seek(this.ends[end] ?? 0));
    }
    this.find("[data-play]").addEventListener("click", () => this.watch());
    player.root.addEventListener("seek", () => (this.isWatching = false));
    player.onFrame((videoFrame) => {
      const { last = Infinity } = this.ends;
      if (this.isWatching && !player.video.paused && videoFrame >= last) player.seek(last);
    });
  }

  /** @param {string} selector */
  find(selector) {
    return /** @type {HTMLButtonElement} */ (this.form.querySelector(selector));
  }

  /** A mark on the wrong side of the other takes that away. @param {"first" | "last"} end */
  mark(end) {
    const { player } = this;
    const here = player.video.paused ? player.wanted : player.videoFrame;
    const { first = -1, last = Infinity } = (this.ends = { ...this.ends, [end]: here });
    if (first >= last) this.ends = { [end]: here };
    const seconds = this.seconds();
    if (seconds > this.longest)
      this.tell(`That is ${clock(seconds)}, and a clip may last ${clock(this.longest)}.`, true);
    else
      this.tell(
        seconds
          ? `${seconds.toFixed(2)} s marked.`
          : `Now mark where it ${end === "first" ? "ends" : "starts"}.`,
      );
    this.show();
  }

  /** 0 until both ends are marked. */
  seconds() {
    const { first, last } = this.ends;
    return first === undefined || last === undefined
      ? 0
      : this.player.timeOf(last + 1) - this.player.timeOf(first);
  }

  watch() {
    const { player } = this;
    player.seek(this.ends.first ?? 0);
    this.isWatching = true;
    player.play();
  }

  show() {
    const { ends, player } = this;
    for (const end of /** @type {const} */ (["first", "last"])) {
      const [videoFrame, link] = [ends[end], this.find(`[data-goto=${end}]`)];
      this.find(`[name=${end}]`).value = String(videoFrame ?? "");
      link.disabled = videoFrame === undefined;
      link.textContent = videoFrame === undefined ? "not marked" : clock(player.timeOf(videoFrame));
    }
    this.find("[data-play]").disabled = !this.seconds();
    const marks = Object.values(ends);
    const spans = this.seconds() ? [/** @type {Span} */ (marks.sort((one, other) => one - other))] : [];
    const row = player.addRow({
      label: "Marked",
      colour: "#f0c75e",
      spans,
      marks: spans.length ? [] : marks,
    });
    row.hidden = !!this.find("[data-kind=clip]").hidden;
    this.row.replaceWith(row);
    this.row = row;
  }

  /** The server has done what was sent. @param {FormData} sent */
  taken(sent) {
    const kind = sent.get("kind");
    // The next one may have been marked meanwhile.
    if (kind === "clip" && sent.get("first") === String(this.ends.first)) this.ends = {};
    const from = clock(this.player.timeOf(Number(sent.get(kind === "clip" ? "first" : "at"))));
    this.tell(kind ? `Added the ${kind} at ${from}.` : "Removed.");
    this.show();
  }

  /** @param {string} textContent */
  tell(textContent, isRefusal = false) {
    Object.assign(this.find("[role=status]"), { textContent, className: isRefusal ? "failed" : "" });
  }
}
