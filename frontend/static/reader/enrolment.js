// Consent and questions. Nobody is counted before both are given. The receipt brings the reader's timeline.

import { addBookmark, listBookmarks } from "./bookmarks.js";
import { describeBrowser } from "./device.js";
import { config, find, reload, translate } from "./page.js";
import { earlierKey, forgetKey, isMeant, noteKey } from "./screening.js";
import { backOff, post, versioned } from "./sync/requests.js";
import { claimStorage, clearState, saveState, state } from "./sync/storage.js";
import { fillIn } from "./ui/forms.js";
import { ask, showFinal, showStatus } from "./ui/screens.js";

const MAX_QUERY = 2000;

/**
 * Turn the open link's page into the personal link's, without loading it. Relative addresses follow.
 * @param {{link: string, storageKey: string, nextReader: string}} receipt
 */
function switchToPersonalLink({ link, storageKey, nextReader }) {
  addBookmark(link, storageKey);
  // It lists the links of other readers at this browser.
  find("#begun").remove();
  Object.assign(config, { storageKey, nextReader, openLink: false });
  claimStorage();
  saveState();
  history.replaceState(null, "", link);
}

/** The address may carry fields, such as a centre, which the page that everyone shares cannot hold. */
function keepQueryInLanguages() {
  const query = new URLSearchParams(location.search);
  for (const link of document.querySelectorAll("a.language")) {
    query.set("lang", link.getAttribute("lang") ?? "");
    link.setAttribute("href", `?${query}`);
  }
}

/** An answer that ends the study cannot be taken back, so the reader checks it first. */
async function answerQuestions() {
  for (;;) {
    const given = await fillIn("questions");
    if (!given.screenedBy || (await isMeant(given.screenedBy))) return given;
  }
}

/** @returns {Promise<Reading>} It stays pending if the reader is turned away. */
export async function enrol() {
  if (config.openLink) listBookmarks();
  keepQueryInLanguages();
  await ask("welcome");
  const { answers, device, screenedBy } = await answerQuestions();
  const earlier = await earlierKey();
  const screen = find(".screen:not([hidden])");
  for (const button of screen.querySelectorAll("button")) button.disabled = true;
  const browser = describeBrowser(device, earlier);
  if (screenedBy && config.openLink && !earlier) noteKey(browser.key);
  Object.assign(state, { browser, outbox: [], draft: undefined });
  if (!config.openLink) saveState();
  const query = location.search.slice(0, MAX_QUERY);
  const body = { consent: true, language: config.language, answers, query, sitting: state.browser };
  for (let failures = 1; ; failures++) {
    const reply = await post(versioned("start", config.version), body, "start");
    if (!reply) {
      showStatus(screen.id, translate("offline"));
      await backOff(failures);
    } else if (reply.refused === "full") {
      clearState();
      showFinal("full");
      return new Promise(() => {});
    } else if (reply.refused === "screened_out") {
      if (config.openLink) noteKey(browser.key, reply.link);
      clearState();
      history.replaceState(null, "", `${reply.link}?lang=${config.language}`);
      return reload();
    } else if (reply.refused) {
      return reload();
    } else {
      state.entries = undefined;
      // That answer never arrived, or this is someone else. Either way, later readers need not be asked.
      forgetKey();
      if (reply.link) switchToPersonalLink(reply);
      return reply;
    }
  }
}
