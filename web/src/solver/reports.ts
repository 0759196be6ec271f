/** What a worker tells the page. The core calls the first two while it runs. */

import type { Report } from "./protocol";

const MILLISECONDS_BETWEEN_REPORTS = 100;
let lastReportAt = 0;

export function reportProgress(done: number, total: number | undefined, unit: string): void {
  if (performance.now() - lastReportAt >= MILLISECONDS_BETWEEN_REPORTS) {
    lastReportAt = performance.now();
    report({ kind: "progress", progress: { done, total, unit } });
  }
}

export function reportPanic(message: string): void {
  report({ kind: "crash", message });
}

export function report(message: Report): void {
  postMessage(message);
}
