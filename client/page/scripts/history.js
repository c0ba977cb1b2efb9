// Recent answers. Any part of a payload may be a secret, even a link's path, so only the domain is kept.

import { byId, element } from "./dom.js";
import { words } from "./language.js";
import { verdictTag } from "./result.js";
import { keep, recall } from "./storage.js";
import { isWrapper, worstFirst } from "./verdicts.js";

const MAX_ENTRIES = 20;

export function remember(results) {
  const added = results.map(({ verdict, kind, links }) => ({
    verdict,
    kind,
    domain: worstFirst([...links.filter((link) => !isWrapper(link)), ...links])[0]?.domain,
    time: Date.now(),
  }));
  const isSame = (a, b) => a.verdict === b.verdict && a.kind === b.kind && a.domain === b.domain;
  const entries = [...added, ...(recall("history") ?? [])];
  keep(
    "history",
    entries
      .filter((entry, index) => entries.findIndex((other) => isSame(entry, other)) === index)
      .slice(0, MAX_ENTRIES),
  );
  showHistory();
}

export function clearHistory() {
  keep("history", []);
  showHistory();
}

export function showHistory() {
  const entries = recall("history") ?? [];
  const dates = new Intl.DateTimeFormat(words.tag, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "numeric",
  });
  byId("history").hidden = !entries.length;
  byId("history")
    .querySelector("ul")
    .replaceChildren(
      ...entries.map(({ verdict, kind, domain, time }) =>
        element(
          "li",
          element("div", element("strong", domain ?? words.kinds[kind] ?? kind), element("p.note", dates.format(time))),
          verdictTag(verdict),
        ),
      ),
    );
}
