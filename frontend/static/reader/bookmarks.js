// The readings that began from an open link in this browser, for whoever opens that link again.

import { attempt, config, find, localTime, storageKey, translate } from "./page.js";

/** The first release stored the bare link. @returns {[string, Bookmark][]} With their keys in storage. */
function bookmarks() {
  const all = attempt(() => Object.entries(localStorage)) ?? [];
  return all
    .filter(([key]) => /^polypspot:\w+:begun/.test(key))
    .map(([key, text]) => [key, attempt(() => JSON.parse(text)) ?? { link: text }]);
}

/** On the open link's page. @param {string} link @param {string} personalKey */
export function addBookmark(link, personalKey) {
  const bookmark = JSON.stringify({ link, startedAt: Date.now() });
  attempt(() => localStorage.setItem(storageKey(`:begun:${personalKey}`), bookmark));
}

/** Safari erases a site's storage after a week without a visit, but not a cookie that the server set. */
function restoreFromCookies() {
  for (const [, personalKey, token] of document.cookie.matchAll(/polypspot-(\w+)=(\w+)/g)) {
    const key = storageKey(`:begun:${personalKey}`);
    if (!localStorage.getItem(key)) localStorage.setItem(key, JSON.stringify({ link: `/r/${token}/` }));
  }
}

/** On the personal link's page. */
export function removeCookie() {
  const path = config.nextReader?.split("?")[0];
  attempt(() => (document.cookie = `polypspot-${config.storageKey}=; path=${path}; max-age=0`));
}

/** On the personal link's page. @param {(old: Bookmark) => Bookmark | null} change Null removes it. */
export function changeBookmark(change) {
  for (const [key, old] of bookmarks()) {
    if (old.link !== location.pathname) continue;
    const changed = change(old);
    attempt(() =>
      changed ? localStorage.setItem(key, JSON.stringify(changed)) : localStorage.removeItem(key),
    );
  }
}

/** @param {Bookmark} bookmark @param {boolean} exact */
export function started({ startedAt }, exact) {
  if (!startedAt) return translate("started_earlier");
  return translate("started", { when: localTime(startedAt, exact ? { second: "2-digit" } : {}) });
}

/** @param {Bookmark} bookmark */
function reached({ startedAt, position, total = 0, opensAt, finished }) {
  if (finished) return translate("finished");
  if (opensAt) return translate("next_round", { when: localTime(opensAt) });
  return position ? translate("reached", { n: position, total }) : startedAt && translate("not_reached");
}

/** Readings are told apart by when they began and how far they got, which gives away no answer. */
export function listBookmarks() {
  attempt(restoreFromCookies);
  const own = bookmarks().flatMap(([key, one]) => (key.startsWith(storageKey()) && !one.key ? [one] : []));
  own.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0));
  const exact = new Set(own.map((bookmark) => started(bookmark, false))).size < own.length;
  for (const bookmark of own) {
    const { link, finished } = bookmark;
    const item = find("#begun ul").appendChild(document.createElement("li"));
    item.append([started(bookmark, exact), reached(bookmark)].filter(Boolean).join(" · "));
    Object.assign(item.appendChild(document.createElement("a")), {
      href: link,
      textContent: translate(finished ? "revisit" : "resume"),
    });
  }
  find("#begun").hidden = !own.length;
}
