/** Loads the solver and the catalogue, and starts the page. */

import "./style.css";

import { element, fill } from "./dom";
import { applyPreferences } from "./header";
import { Playground } from "./playground";
import type { Catalogue } from "./solver/json";
import { loadCore, Solver } from "./solver/solver";
import { text } from "./text";
import { Shelf } from "./work/shelf";

async function start(): Promise<void> {
  const core = await loadCore();
  const [checker, solver] = [new Solver(core), new Solver(core)];
  const { data: catalogue } = await checker.ask<Catalogue>({ command: "games" });
  if (catalogue.error) throw new Error(catalogue.error.message);
  const shelf = await Shelf.of(catalogue, checker);
  await new Playground({ shelf, builtins: catalogue.builtins, checker, solver }).start();
}

applyPreferences();
start().catch((error: unknown) => {
  const cause = element("pre", {}, String(error));
  fill(
    document.body,
    element("div", { className: "notice", role: "alert" }, text.loadFailed, cause),
  );
});
