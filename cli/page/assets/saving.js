// The dialog that saves the table and the rule, and gives the command.
import { byId, counted, element, sentence } from "./elements.js";

export function showWhatIsLeft(work) {
  const left = work.draft.columns.map(({ name }) => work.countsOn(name)?.doubtful ?? 0);
  const doubtful = left.reduce((sum, count) => sum + count, 0);
  byId("left").textContent = `${counted(doubtful, "cell")} in doubt will stay empty.`;
  byId("left").hidden = byId("guess-line").hidden = doubtful === 0;
}

export async function offerToSave(work) {
  work.grid.commit();
  const names = await work.call("names");
  if (!names) return;
  const say = (text, bad = false) => {
    Object.assign(byId("saved"), { textContent: text, className: bad ? "bad" : "" });
  };
  const attempt = (task) => async (event) => {
    event.preventDefault();
    say("Saving…");
    try {
      await work.sent();
      say(await task({ guess: byId("guess").checked }));
    } catch (error) {
      say(sentence(error.message), true);
    }
  };
  const save = async (fields) => (await work.request("save", fields)).result;

  showWhatIsLeft(work);
  byId("guess").checked = false;
  byId("folder").textContent = names.folder;
  byId("command").hidden = true;
  for (const what of ["table", "rule"]) {
    const field = byId(`${what}-name`);
    field.value = names[what];
    byId(`${what}-form`).onsubmit = attempt(
      async (how) => `Saved ${await save({ ...how, what, name: field.value })}`,
    );
  }
  byId("one-sheet").hidden = work.table.sheets.length < 2;
  byId("replace").hidden = work.table.dropped;
  byId("replace").onclick = attempt(async (how) => {
    const { name } = work.table;
    if (!confirm(`Write the filled cells into ${name} itself? This cannot be undone.`)) return "";
    await work.request("replace", how);
    return `Saved ${name}`;
  });
  const copy = (text) => {
    Object.assign(byId("command"), { textContent: text, hidden: false });
    return navigator.clipboard.writeText(text).then(() => "Copied.", () => "Copy it from above.");
  };
  byId("copy").onclick = attempt(async (how) => copy(await save({ ...how, what: "command" })));
  const columns = work.draft.columns.map(({ name }) => element("option", { value: name }, name));
  byId("code-column").replaceChildren(...columns);
  byId("code-column").hidden = columns.length < 2;
  byId("code-form").onsubmit = attempt(async (how) => {
    byId("command").hidden = true;
    const wanted = { what: "code", column: byId("code-column").value, to: byId("code-target").value };
    const { result, note } = await work.request("save", { ...how, ...wanted });
    return `${await copy(result)} ${sentence(note)}`;
  });
  say("");
  // The dialog's own `close` comes too late for a key that follows at once.
  byId("close").onclick = byId("saving").oncancel = () => {
    byId("saving").close();
    work.grid.focus();
  };
  byId("saving").showModal();
  byId("table-name").focus();
}
