/** Runs the core, and parses its JSON, away from the page's thread. */

import { parse } from "lossless-json";

import loadCore, { respond } from "../../generated/core";
import type { Response } from "./json";
import { MOST_ROWS, type Question, type Reply } from "./protocol";
import { report } from "./reports";

function readInteger(digits: string): number | bigint {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
}

async function answer({ module, request, memoryMiB }: Question): Promise<void> {
  try {
    await loadCore({ module_or_path: module });
    const reply = JSON.parse(respond(request, memoryMiB, MOST_ROWS)) as Omit<Reply, "data">;
    const data = parse(reply.json, null, readInteger) as Response;
    report({ kind: "reply", reply: { ...reply, data } });
  } catch (error) {
    report({ kind: "crash", message: String(error) });
  }
}

onmessage = (event: MessageEvent<Question>) => void answer(event.data);
