"use strict";
// Filters the calls of a saved page. A served page has the server do that, over the whole journal.
const form = document.querySelector("form[data-here]");
if (form) {
  const rows = [...document.querySelectorAll("#found > li")].map((row) => ({
    row,
    text: [...row.querySelectorAll("code, .folder, .why")].map((part) => part.textContent).join("\n").toLowerCase(),
    folder: row.querySelector(".folder")?.textContent,
  }));
  const more = document.getElementById("more");
  const step = 50;
  let room = step;
  const filter = () => {
    const words = form.elements.q.value.toLowerCase().split(/\s+/);
    const outcome = form.elements.outcome.value;
    const folder = form.elements.folder.selectedIndex > 0 && form.elements.folder.selectedOptions[0].textContent;
    let found = 0;
    for (const call of rows) {
      const is = call.row.dataset.outcome;
      const matches = words.every((word) => call.text.includes(word)) && (!folder || folder === call.folder) &&
        (!outcome || outcome === is || (outcome === "stopped" && is !== "ran" && is !== "host"));
      call.row.hidden = !matches || ++found > room;
    }
    more.hidden = found <= room;
    document.getElementById("count").textContent = found ? `${found} of ${rows.length} match.` : "No call on this page matches.";
  };
  form.addEventListener("input", () => { room = step; filter(); });
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => { room += 4 * step; filter(); });
  form.hidden = false;
  filter();
}
