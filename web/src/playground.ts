/** The page: a game is open, each change to it is saved, and its rules are checked as they change. */

import { AnswerPane, failure } from "./answers/pane";
import { code, copyText } from "./answers/parts";
import { gallery, tabs } from "./choosers";
import { button, type Child, codeInput, element, fill } from "./dom";
import { Editor } from "./editor/editor";
import { type Draft, formFields } from "./form";
import { header } from "./header";
import { requestFor } from "./question";
import type { Description } from "./solver/json";
import type { Reply } from "./solver/protocol";
import type { Solver } from "./solver/solver";
import { text } from "./text";
import { fragmentOf, workIn } from "./work/link";
import type { Game, Shelf } from "./work/shelf";
import { removeWork, savedWork, savePreference, saveWork } from "./work/store";
import { isSameWork, type Work } from "./work/work";

const TYPING_PAUSE_MS = 200;

interface Services {
  shelf: Shelf;
  builtins: string[];
  /** Checks rules, so that this never waits for a long job. */
  checker: Solver;
  solver: Solver;
}

export class Playground implements Draft {
  readonly #shelf: Shelf;
  readonly #checker: Solver;
  readonly #editor: Editor;
  readonly #pane: AnswerPane;
  readonly #notice = element("div", { role: "alert" });
  readonly #problems = element("div", { className: "problems", role: "status", lang: "en" });
  readonly #fields = element("div", { className: "stack" });

  #game: Game;
  work: Work;
  /** Of the latest rules that were valid, so that the fields stay while one types. */
  #description: Description | undefined;
  #checkTimer: number | undefined;

  constructor({ shelf, builtins, checker, solver }: Services) {
    this.#shelf = shelf;
    this.#checker = checker;
    this.#pane = new AnswerPane(solver);
    this.#editor = new Editor(builtins, {
      onChange: (rules) => this.change({ rules }),
      onRun: () => void this.#run(),
    });
    this.#game = shelf.lastOpened();
    this.work = shelf.workOn(this.#game);
  }

  async start(): Promise<void> {
    addEventListener("hashchange", () => void this.#followLink());
    // Otherwise the next change here would undo those made in another tab.
    addEventListener("storage", () => this.#catchUp());
    if (!(await this.#followLink())) this.#open(this.#game);
  }

  change(changes: Partial<Work>): void {
    this.work = { ...this.work, ...changes };
    this.#withdrawLink();
    if (!saveWork(this.#game.id, this.work)) this.#tell(text.notSaved);
    this.#pane.compareWith(this.work);
    if ("grundy" in changes || "secondStarts" in changes) this.#drawFields();
    if ("rules" in changes) {
      clearTimeout(this.#checkTimer);
      this.#checkTimer = window.setTimeout(() => void this.#checkRules(), TYPING_PAUSE_MS);
    }
  }

  #open(game: Game, work = this.#shelf.workOn(game)): void {
    [this.#game, this.work, this.#description] = [game, work, undefined];
    savePreference("game", game.id);
    this.#withdrawLink();
    this.#editor.open(work.rules);
    this.#pane.clear();
    this.#draw();
    document
      .querySelector(".gallery :checked")
      ?.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
    void this.#run();
  }

  #catchUp(): void {
    const saved = savedWork(this.#game.id);
    if (!saved || isSameWork(saved, this.work)) return;
    this.work = { ...saved, tab: this.work.tab };
    this.#editor.open(this.work.rules);
    this.#pane.compareWith(this.work);
    this.#drawFields();
    void this.#checkRules();
  }

  /** Whether the address held work, which is then open. */
  async #followLink(): Promise<boolean> {
    if (location.hash.length <= 1) return false;
    const work = await workIn(location.hash);
    // The work is saved from here on, and a reload must not go back to the link's.
    history.replaceState(null, "", location.pathname + location.search);
    if (typeof work === "string") {
      this.#tell(work === "later" ? text.laterLink : text.damagedLink);
      return false;
    }
    this.#open(this.#shelf.receive(work), work);
    this.change({});
    return true;
  }

  async #share(): Promise<void> {
    const link = new URL(await fragmentOf(this.work), location.href).href;
    const message = await copyText(link).then(
      () => text.linkCopied,
      () => text.copyLink,
    );
    const field = codeInput({ id: "link", value: link, readOnly: true, ariaLabel: text.share });
    this.#tell(message, field);
    field.select();
  }

  /** A link that is on show holds the work as it was. */
  #withdrawLink(): void {
    if (this.#notice.querySelector("#link")) fill(this.#notice);
  }

  #discard(): void {
    if (!confirm(this.#game.original ? text.confirmReset : text.confirmRemove)) return;
    removeWork(this.#game.id);
    this.#open(this.#shelf.game(this.#game.id));
  }

  /** Nothing if the rules have changed meanwhile. */
  async #checkRules(): Promise<Reply<Description> | undefined> {
    clearTimeout(this.#checkTimer);
    const { rules } = this.work;
    const reply = await this.#checker.ask<Description>({ command: "games", rules });
    const { error } = reply.data;
    if (rules !== this.work.rules || error?.kind === "cancelled") return undefined;
    this.#editor.mark(reply);
    fill(this.#problems, error && element("p", { className: "error" }, reply.errorSummary));
    const hasSameFields = (other: Description): boolean =>
      JSON.stringify([other.declarations, other.inputs]) ===
      JSON.stringify([reply.data.declarations, reply.data.inputs]);
    if (!error && !(this.#description && hasSameFields(this.#description))) {
      this.#description = reply.data;
      this.#drawFields();
    }
    return reply;
  }

  async #run(): Promise<void> {
    const { tab } = this.work;
    this.#pane.clear();
    const checked = await this.#checkRules();
    // Meanwhile another tab may have been opened, which asks for itself.
    if (!checked || tab !== this.work.tab) return;
    if (checked.data.error) return this.#pane.clear(() => failure(checked));
    this.#pane.compareWith(this.work);
    this.#pane.ask(
      this.work,
      requestFor(this.work, checked.data, this.#shelf.nameOf(this.work.rules)),
    );
  }

  #tell(message: string, extra?: Child): void {
    const dismiss = button(text.dismiss, () => fill(this.#notice));
    fill(
      this.#notice,
      element("div", { className: "notice" }, element("span", {}, message), extra, dismiss),
    );
  }

  #drawFields(): void {
    fill(this.#fields, ...formFields(this, this.#description));
  }

  #draw(): void {
    const scrolled = document.querySelector(".gallery");
    const offsets = { top: scrolled?.scrollTop, left: scrolled?.scrollLeft };
    const focused = document.activeElement?.id;
    this.#drawFields();
    this.#pane.draw();
    fill(
      document.body,
      header(() => this.#draw()),
      this.#notice,
      element("main", {}, this.#gamesSection(), this.#rulesSection(), this.#questionSection()),
      element("footer", {}, text.privacy),
    );
    document.querySelector(".gallery")?.scrollTo(offsets);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  #gamesSection(): HTMLElement {
    return element(
      "nav",
      {},
      button(`+ ${text.newGame}`, () => this.#open(this.#shelf.add()), { id: "new" }),
      gallery(this.#shelf.games(), this.#game.id, (game) => this.#open(game)),
    );
  }

  #rulesSection(): HTMLElement {
    const syntax = text.syntaxRows.flatMap(([form = "", meaning]) => [
      element("dt", {}, code(form)),
      element("dd", {}, meaning),
    ]);
    return element(
      "section",
      { className: "card rules" },
      element(
        "div",
        { className: "bar" },
        element("h2", { id: "rules-heading" }, text.rules),
        button(this.#game.original ? text.reset : text.remove, () => this.#discard(), {
          id: "discard",
        }),
        button(text.share, () => void this.#share(), { id: "share" }),
      ),
      this.#editor.node,
      this.#problems,
      element(
        "details",
        { className: "syntax", open: matchMedia("(min-width: 900px)").matches },
        element("summary", {}, text.syntax),
        element("dl", {}, ...syntax),
      ),
    );
  }

  #questionSection(): HTMLElement {
    const onsubmit = (event: Event): void => {
      event.preventDefault();
      void this.#run();
      // On a phone, the answer is below the screen.
      this.#pane.node.scrollIntoView({ block: "nearest" });
    };
    const onkeydown = (event: KeyboardEvent): void => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
    };
    const openTab = (tab: Work["tab"]): void => {
      this.change({ tab });
      if (!(tab === "play" && this.#pane.resumeMatch(this.work))) void this.#run();
      this.#draw();
    };
    const run = element(
      "button",
      { id: "run", className: "primary", title: "Ctrl+Enter" },
      text.run[this.work.tab],
    );
    return element(
      "section",
      { className: "card question" },
      tabs(this.work.tab, openTab),
      element("form", { onsubmit, onkeydown }, this.#fields, run),
      this.#pane.node,
    );
  }
}
