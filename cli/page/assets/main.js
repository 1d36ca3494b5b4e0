// Follows the server's state, and wires up what surrounds the grid.
import { banner, button, byId, counted, element, sentence } from "./elements.js";
import { offerToSave, showWhatIsLeft } from "./saving.js";
import { Gone, call, upload } from "./server.js";
import { Work } from "./work.js";

const work = new Work(() => call("state", { after: 0, draft: true }).then(show, () => {}));
const complain = (error) => banner(sentence(error.message));

function show(state) {
  const { table } = state;
  byId("welcome").hidden = table !== null;
  byId("work").hidden = byId("tools").hidden = table === null;
  if (!table) {
    const goOn = (name) => button(`Go on with ${name}`, () => call("reopen", { name }).catch(complain));
    return byId("unfinished").replaceChildren(...state.unfinished.map(goOn));
  }
  if (state.id !== work.id) {
    banner("");
    document.title = `${table.name} · ostend`;
    byId("name").textContent = table.name;
    byId("sheet").hidden = table.sheets.length < 2;
    byId("sheet").replaceChildren(...table.sheets.map((value) => element("option", { value }, value)));
    byId("sheet").value = table.sheet;
  }
  work.take(state);
  showWhatIsLeft(work);
  if (table.error) banner(sentence(table.error));
  if (table.changed) {
    banner("The table has changed on disk.", "Read it again", () => work.call("sheet", { name: table.sheet }));
  }
  if (table.kept) offerToResume(table.kept);
  else byId("resuming").close();
}

function offerToResume({ columns }) {
  const dialog = byId("resuming");
  if (dialog.open) return;
  const cells = columns.reduce((sum, column) => sum + column.typed.length, 0);
  byId("kept").textContent = `You typed ${counted(cells, "cell")} into ${columns.map(({ name }) => name).join(", ")}.`;
  dialog.returnValue = "";
  // Only the button discards; Escape goes on.
  dialog.onclose = () => work.call("resume", { wanted: dialog.returnValue !== "drop" });
  dialog.showModal();
}

async function follow() {
  for (let after = 0; ; ) {
    try {
      let state = await call("state", { after, draft: after === 0 });
      const movedOn = () => state.id !== work.id || state.table.revision > work.revision;
      // The answer to this page's own draft may still be on its way.
      if (state.table && after > 0 && movedOn() && work.table) await work.sent();
      if (state.table && after > 0 && movedOn()) state = await call("state", { after: 0, draft: true });
      after = state.version;
      show(state);
    } catch (error) {
      if (error instanceof Gone) break;
      console.error(error);
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
  const kept = work.isUnsent ? "All but your last step" : "What you typed";
  banner(`ostend has stopped. ${kept} is kept: open the table again to go on.`);
  byId("work").inert = byId("tools").inert = true;
}

const open = (name, blob) => upload(name, blob).catch(complain);

byId("sample").onclick = async () => open("sample.csv", await (await fetch("sample.csv")).blob());
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => open(target.files[0].name, target.files[0]);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const [file] = event.dataTransfer.files;
  if (file) open(file.name, file);
});
addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (!work.table && text) open("pasted.tsv", new Blob([text]));
});

const thenToGrid = (action) => (event) => {
  work.grid.commit();
  action(event);
  work.grid.focus();
};
byId("undo").onclick = thenToGrid(() => work.undo());
byId("redo").onclick = thenToGrid(() => work.redo());
byId("save").onclick = () => offerToSave(work);
byId("sheet").onchange = ({ target }) => work.sent().then(() => work.call("sheet", { name: target.value }));
for (const choice of byId("views").children) {
  choice.onclick = thenToGrid(() => work.setView(choice.dataset.view));
}

addEventListener("keydown", (event) => {
  if (!work.table || document.querySelector("dialog[open]")) return;
  const key = (event.ctrlKey || event.metaKey ? "^" : "") + event.key.toLowerCase();
  const inField = event.target.id === "editor" ? work.grid.editing : event.target.selectionStart != null;
  if (key === "^s") offerToSave(work);
  else if (key === "f6") (event.target.id === "editor" ? byId("candidate-0") ?? byId("answer") ?? byId("rule") : work.grid)?.focus();
  else if (inField) return;
  else if (key === "^y" || (key === "^z" && event.shiftKey)) work.redo();
  else if (key === "^z") work.undo();
  else return;
  event.preventDefault();
});
addEventListener("pagehide", () => work.table && work.grid.commit());
addEventListener("beforeunload", (event) => work.isUnsent && event.preventDefault());

follow();
