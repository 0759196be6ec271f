/** Asks the open tab's question, and shows the progress and then the answer. */

import { button, type Child, element, fill } from "../dom";
import { memoryMiB } from "../form";
import { commandLine, type Request } from "../question";
import type { PartisanValue, Pattern, Report, Solution, Step, Table } from "../solver/json";
import type { Progress, Reply } from "../solver/protocol";
import type { Solver } from "../solver/solver";
import { text } from "../text";
import { isSameWork, type Work } from "../work/work";
import { adviceToUseZ3, pattern, report } from "./formula";
import { type AskStep, type Match, startMatch } from "./match";
import { aside, listing, shortened } from "./parts";
import { play } from "./play";
import { solution } from "./solve";
import { table } from "./table";
import { partisanValue } from "./value";

/** It is drawn again when the language changes. */
type View = () => Child[];

/** A reply with an error. */
class Failed extends Error {
  constructor(readonly reply: Reply) {
    super(reply.data.error?.message);
  }
}

export class AnswerPane {
  readonly #solver: Solver;
  readonly #status = element("div", { className: "status", role: "status" });
  readonly #progress = element("progress");
  readonly #count = element("span");
  readonly #answer = element("div", { id: "answer", tabIndex: -1, ariaLive: "polite" });
  readonly node = element("div", { className: "pane" }, this.#status, this.#answer);

  #view: View = () => [];
  /** What the answer is about, and what the user has now. */
  #asked: Work | undefined;
  #current: Work | undefined;
  /** Tells the latest job from those that it has stopped. */
  #job: symbol | undefined;
  #lastMatch: { work: Work; view: View } | undefined;

  constructor(solver: Solver) {
    this.#solver = solver;
  }

  /** Stops any job, and shows this instead. */
  clear(view: View = () => []): void {
    this.#job = this.#asked = undefined;
    this.#solver.stop();
    this.#view = view;
    this.draw();
  }

  /** Marks the answer as stale, if it is about other work. */
  compareWith(work: Work): void {
    this.#current = work;
    this.#drawStatus();
  }

  /** Shows the match that was left for another tab, if there is one about this work. */
  resumeMatch(work: Work): boolean {
    if (!this.#lastMatch || !isSameWork(this.#lastMatch.work, work)) return false;
    this.clear(this.#lastMatch.view);
    this.#asked = work;
    return true;
  }

  ask(work: Work, request: Request): void {
    if (work.tab === "check" && !work.claim.trim())
      return this.clear(() => [aside(text.needsClaim)]);
    this.clear();
    this.#asked = work;
    const command = commandLine(request);
    if (work.tab === "play") {
      const askStep: AskStep = async (keys) =>
        (await this.#reply<Step>({ ...request, ...keys })).data;
      return this.#advance(() => startMatch(askStep, request.side as Match["user"]), command);
    }
    void this.#perform(command, async () => {
      const reply = await this.#reply(request);
      return () => [...answer(work, reply, command), details(reply, command)];
    });
  }

  draw(): void {
    fill(this.#answer, ...this.#view());
    this.#drawStatus();
  }

  /** If the step fails, the match is shown as it was. */
  #advance(step: () => Promise<Match>, command: string, before?: View): void {
    const job = async (): Promise<View> => {
      const match = await step();
      const view: View = () => play(match, (next) => this.#advance(next, command, view));
      this.#lastMatch = this.#asked && { work: this.#asked, view };
      return view;
    };
    if (!this.#job) void this.#perform(command, job, before);
  }

  async #perform(
    command: string,
    job: () => Promise<View>,
    before: View = () => [],
  ): Promise<void> {
    const own = (this.#job = Symbol());
    this.#progress.removeAttribute("value");
    this.#count.textContent = text.working;
    this.#drawStatus();
    const view = await job().catch((error: unknown): View => {
      if (!(error instanceof Failed)) throw error;
      return () => [...failure(error.reply, command), ...before()];
    });
    if (this.#job !== own) return;
    const wasOnStop = this.#status.contains(document.activeElement);
    this.#job = undefined;
    this.#view = view;
    this.draw();
    if (wasOnStop) this.#answer.focus();
  }

  async #reply<Answer>(request: Request): Promise<Reply<Answer>> {
    const onProgress = (progress: Progress): void => this.#showProgress(progress);
    const reply = await this.#solver.ask<Answer>(request, { memoryMiB: memoryMiB(), onProgress });
    if (reply.data.error) throw new Failed(reply);
    return reply;
  }

  #showProgress({ done, total, unit }: Progress): void {
    if (total) this.#progress.value = done / total;
    else this.#progress.removeAttribute("value");
    const counts = total ? [done, total] : [done];
    this.#count.textContent = `${counts.map((count) => count.toLocaleString("en")).join(" / ")} ${unit}`;
  }

  #drawStatus(): void {
    const isStale = !!this.#asked && !!this.#current && !isSameWork(this.#asked, this.#current);
    this.#answer.classList.toggle("stale", isStale);
    this.#answer.ariaBusy = String(!!this.#job);
    this.#status.classList.toggle("busy", !!this.#job);
    if (this.#job)
      fill(
        this.#status,
        button(text.stop, () => this.#solver.stop(), { id: "stop" }),
        this.#progress,
        this.#count,
      );
    else fill(this.#status, isStale && text.stale);
  }
}

function answer(work: Work, reply: Reply, command: string): Child[] {
  switch (work.tab) {
    case "table":
      return table(reply as Reply<Table>);
    case "formula":
      return pattern(work, reply as Reply<Pattern>, command);
    case "check":
      return report(work, reply as Reply<Report>, command);
    case "value":
      return partisanValue(reply.data as PartisanValue);
    default:
      return solution(work, reply.data as Solution);
  }
}

export function failure(reply: Reply, command?: string): Child[] {
  const { kind, message, span } = reply.data.error!;
  const heading = span?.source === "the claim" ? text.badClaim : text.errors[kind];
  if (kind === "cancelled") return [aside(text.stopped)];
  const shown = element("pre", { lang: "en" }, shortened(message));
  return [
    element("div", { className: "failure" }, element("h3", {}, heading), shown),
    command && reply.obstacleWithoutZ3 !== null && adviceToUseZ3(command),
    ...("rows" in reply.data ? [aside(text.unfinished), ...table(reply as Reply<Table>)] : []),
    command && details(reply, command),
  ];
}

function details(reply: Reply, command: string): HTMLElement {
  const summary = element("summary", {}, text.details);
  return element(
    "details",
    {},
    summary,
    listing(command, "sh", "command"),
    listing(reply.json, "JSON", "json"),
  );
}
