"use strict";
// Text from the notes reaches the page only through `append` and `textContent`, and never the
// browser's storage, which holds row numbers and answers.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const { name, rows, texts, audit, correct, affirmed } = JSON.parse(byId("contents").textContent);
const STORE = `sfda-review-${name}`;
const ROWS_LISTED = 20;
const audited = new Set(audit.flatMap((draw) => draw.rows));
const spoken = (word) => word.replaceAll("_", " ");
const counted = (number) => number.toLocaleString("en");
const say = (message) => (byId("message").textContent = message);

// What is stored.

const fresh = () => ({
  answers: {},
  reviewer: "",
  // Tells two reviewers apart who give no name.
  anonymous: `reviewer-${Math.random().toString(36).slice(2, 6)}`,
  view: "counts",
  // For a count's sentences: a row with that concept and status.
  like: 0,
  positions: {},
  showsNote: false,
  unsaved: false,
});
let state = fresh();
let isStored = true;
let showsAudited = false;

function restore() {
  try {
    state = { ...state, ...JSON.parse(localStorage.getItem(STORE)) };
  } catch {
    isStored = false;
  }
}

function store() {
  try {
    localStorage.setItem(STORE, JSON.stringify(state));
  } catch {
    isStored = false;
  }
  if (!isStored && state.unsaved) say("This browser keeps nothing. Save before you close the page.");
}

// The queues.

// The draws that are settled, and the rows up to the first that is not. Only an unbroken beginning
// of the audit is a random sample. A patient is settled by one mention that the reviewer affirms.
function auditSoFar() {
  const asked = new Set();
  const settled = [];
  for (const draw of audit) {
    for (const number of draw.rows) {
      asked.add(number);
      if (!state.answers[number]) return { asked: [...asked], settled };
      if (affirmed.includes(state.answers[number])) break;
    }
    settled.push(draw);
  }
  return { asked: [...asked], settled };
}

function rowsOfCount() {
  const { concept, status } = rows[state.like];
  return [...rows.keys()].filter((n) => rows[n].concept === concept && rows[n].status === status);
}

function queue() {
  if (state.view === "audit") return auditSoFar().asked;
  if (state.view === "correct") return correct;
  // To list a row under a count tells its status, so the audit's rows are listed only on request.
  return rowsOfCount().filter((number) => showsAudited || !audited.has(number));
}

const position = (numbers) => Math.min(state.positions[state.view] ?? 0, numbers.length);
const mayAnswer = (number) => state.view === "audit" || !audited.has(number);

function goTo(place) {
  const numbers = queue();
  const isOpen = state.view === "audit" && !state.answers[numbers.at(-1)];
  state.positions[state.view] = Math.max(0, Math.min(place, numbers.length - isOpen));
  update();
}

const move = (step) => goTo(position(queue()) + step);

function answer(given) {
  const numbers = queue();
  const place = position(numbers);
  const number = numbers[place];
  if (number === undefined || !mayAnswer(number)) return;
  if (given) state.answers[number] = given;
  else delete state.answers[number];
  state.unsaved = true;
  say(given ? `Row ${place + 1}: ${spoken(given)}.` : `Row ${place + 1} has no answer now.`);
  goTo(given ? place + 1 : place);
}

function open(view) {
  state.view = view;
  update();
}

// Drawing.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// The note before the sentence, the sentence around the mention, and the rest. The offsets count
// code points, which JavaScript's strings do not.
function pieces(row) {
  const characters = [...texts[row.text]];
  const edges = [0, ...row.at, characters.length];
  return edges.slice(1).map((end, n) => characters.slice(edges[n], end).join(""));
}

function sentence(row, isBlind) {
  const [, before, mention, after] = pieces(row);
  const mark = element("mark", isBlind ? "mention" : row.status, mention);
  if (isBlind || !row.cue) return [before, mark, after];
  const left = before.lastIndexOf(row.cue);
  const right = after.indexOf(row.cue);
  const cut = (text, at) => [
    text.slice(0, at),
    element("u", "", row.cue),
    text.slice(at + row.cue.length),
  ];
  if (left >= 0 && (right < 0 || before.length - left - row.cue.length <= right)) {
    return [...cut(before, left), mark, after];
  }
  return right >= 0 ? [before, mark, ...cut(after, right)] : [before, mark, after];
}

function question(number) {
  const { status, cue } = rows[number];
  if (state.view === "audit") return ["What does the note say of the marked words?"];
  const read = ["Read as ", element("mark", status, spoken(status))];
  if (cue) read.push(", because of ", element("u", "", cue));
  return [...read, audited.has(number) ? ". This row is kept for the audit: answer it there." : "."];
}

function drawRow(number) {
  const row = rows[number];
  const isBlind = state.view === "audit";
  const source = [
    row.section && `Section: ${spoken(row.section)}`,
    row.patient && `Patient ${row.patient}`,
    `Note ${row.note_id}`,
    row.date,
  ];
  byId("concept").textContent = row.concept;
  byId("source").textContent = source.filter(Boolean).join(" · ");
  byId("sentence").replaceChildren(...sentence(row, isBlind));
  byId("question").replaceChildren(...question(number));
  byId("confirm").hidden = isBlind;
  byId("confirm").disabled = !mayAnswer(number) || row.status === "unknown";
  byId("confirm").onclick = () => answer(row.status);
  for (const button of all("[data-answer]")) {
    button.disabled = !mayAnswer(number);
    button.setAttribute("aria-pressed", mayAnswer(number) && state.answers[number] === button.dataset.answer);
  }
  if (state.showsNote) {
    const [earlier, before, mention, after, later] = pieces(row);
    const mark = element("mark", "mention", mention);
    const part = row.cut ? [element("p", "note", "This is a part of a long note.")] : [];
    const note = byId("note");
    note.replaceChildren(...part, earlier + before, mark, after + later);
    note.scrollTop = mark.offsetTop - note.clientHeight / 2;
  }
}

function drawList(numbers, place) {
  const isBlind = state.view === "audit";
  const first = Math.floor(Math.min(place, numbers.length - 1) / ROWS_LISTED) * ROWS_LISTED;
  const items = numbers.slice(first, first + ROWS_LISTED).map((number, n) => {
    const given = mayAnswer(number) && state.answers[number];
    const unanswered = isBlind ? "" : spoken(rows[number].status);
    const label = `${first + n + 1}. ${given ? `✓ ${spoken(given)}` : unanswered}`;
    const button = element(
      "button",
      "",
      element("span", given ? "said answered" : "said", label),
      element("span", "text", ...sentence(rows[number], isBlind)),
    );
    button.setAttribute("aria-current", first + n === place);
    button.onclick = () => {
      goTo(first + n);
      scrollTo(0, 0);
    };
    return element("li", "", button);
  });
  byId("list").replaceChildren(...items);
  byId("nearby").hidden = !items.length;
}

function drawQueue() {
  const numbers = queue();
  const place = position(numbers);
  const number = numbers[place];
  const isAudit = state.view === "audit";
  const done = numbers.filter((n) => mayAnswer(n) && state.answers[n]).length;
  // A patient's further mentions are read only if the first is wrong.
  const total = isAudit ? new Set([...numbers, ...audit.map((d) => d.rows[0])]).size : numbers.length;
  const isPast = number === undefined;
  byId("title").textContent = {
    audit: "Audit: a random sample. Answer in order, and stop when you like.",
    correct: "Correct: the most useful rows come first. Stop when you like.",
    browse: `Mentions of ${rows[state.like].concept} read as ${spoken(rows[state.like].status)}`,
  }[state.view];
  byId("position").textContent = isPast ? "" : `${counted(place + 1)} of ${counted(total)}`;
  Object.assign(byId("progress"), { max: total || 1, value: done });
  byId("finished").textContent = total
    ? `That was the last row. You answered ${done} of ${total}. Press S to save.`
    : "There are too few mentions for this queue.";
  const kept = state.view === "browse" ? rowsOfCount().length - numbers.length : 0;
  byId("kept").hidden = !kept;
  byId("kept-count").textContent = counted(kept);
  byId("finished").hidden = !isPast || (!total && kept > 0);
  byId("row").hidden = byId("more").hidden = isPast;
  byId("note").hidden = isPast || !state.showsNote;
  byId("more").setAttribute("aria-expanded", state.showsNote);
  byId("back").disabled = place === 0;
  byId("next").disabled = isPast || (isAudit && !state.answers[number]);
  byId("remove").disabled = isPast || !mayAnswer(number) || !state.answers[number];
  if (!isPast) drawRow(number);
  drawList(numbers, place);
}

function draw() {
  const answered = Object.keys(state.answers).map(Number);
  const inAudit = answered.filter((number) => audited.has(number)).length;
  const inOthers = answered.length - inAudit;
  byId("audit-done").textContent = inAudit ? `${inAudit} done` : "";
  byId("correct-done").textContent = inOthers ? `${inOthers} done` : "";
  byId("save").classList.toggle("due", state.unsaved);
  byId("reviewer").value = state.reviewer;
  for (const button of all("nav button")) {
    button.setAttribute("aria-current", button.dataset.view === state.view);
  }
  byId("counts").hidden = state.view !== "counts";
  byId("queue").hidden = state.view === "counts";
  if (state.view !== "counts") drawQueue();
}

// The focus leaves the button that was pressed, so that Enter confirms the next row.
function update() {
  store();
  draw();
  const start = state.view === "counts" ? byId("counts").querySelector("h1") : byId("card");
  start.focus({ preventScroll: true });
}

// Saving.

// A spreadsheet would run a cell that looks like a formula, unless an apostrophe comes first.
function cell(value) {
  const text = String(value ?? "");
  const guard = /^'*(?:[\t\r]|\s*[=+@-])(?![0-9.]*$)/.test(text) ? "'" : "";
  return `"${guard}${text.replaceAll('"', '""')}"`;
}

function savedRow(number, keys) {
  const row = rows[number];
  const [, before, mention, after] = pieces(row);
  return {
    patient: row.patient,
    note_id: row.note_id,
    date: row.date,
    concept: row.concept,
    status: state.answers[number],
    found_status: row.status,
    checked: state.answers[number] && "yes",
    reviewer: state.reviewer.trim() || state.anonymous,
    mention,
    start: row.start,
    end: row.end,
    section: row.section,
    sentence: before + mention + after,
    start_in_sentence: row.at[1] - row.at[0],
    sfda_audit: keys?.join(" "),
    sfda_written: row.written,
    sfda_note: keys && texts[row.text],
    sfda_start: keys && row.at[1],
  };
}

function save() {
  const keys = new Map();
  for (const draw of auditSoFar().settled) {
    for (const number of draw.rows) keys.set(number, [...(keys.get(number) ?? []), draw.key]);
  }
  const corrected = Object.keys(state.answers).map(Number).filter((n) => !audited.has(n));
  const saved = [...corrected, ...keys.keys()].map((number) => savedRow(number, keys.get(number)));
  if (!saved.length) return say("There is nothing to save yet.");
  const lines = [Object.keys(saved[0]), ...saved.map(Object.values)];
  // Excel takes a file without a byte order mark for Windows-1252.
  const text = `\ufeff${lines.map((line) => line.map(cell).join(",")).join("\r\n")}\r\n`;
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = "corrections.csv";
  link.click();
  state.unsaved = false;
  say("Saved as corrections.csv among your downloads. It holds patient text.");
  update();
}

// Clicks and keys.

for (const button of all("[data-view]")) button.onclick = () => open(button.dataset.view);
for (const button of all("[data-answer]")) button.onclick = () => answer(button.dataset.answer);
for (const button of all("[data-concept]")) {
  button.onclick = () => {
    const { concept, status } = button.dataset;
    state.like = rows.findIndex((row) => row.concept === concept && row.status === status);
    state.positions.browse = 0;
    showsAudited = false;
    open("browse");
    scrollTo(0, 0);
  };
}
byId("back").onclick = () => move(-1);
byId("next").onclick = () => move(1);
byId("remove").onclick = () => answer(null);
byId("save").onclick = save;
byId("show-kept").onclick = () => {
  showsAudited = true;
  goTo(0);
};
byId("more").onclick = () => {
  state.showsNote = !state.showsNote;
  update();
  byId("note").scrollIntoView({ block: "nearest" });
};
byId("clear").onclick = () => {
  const risk = state.unsaved ? " Some are not saved." : "";
  if (!confirm(`Clear all answers in this browser?${risk}`)) return;
  state = fresh();
  say("The answers are cleared.");
  update();
};
byId("reviewer").oninput = (event) => {
  state.reviewer = event.target.value;
  store();
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input")) return void (event.key === "Enter" && update());
  if (event.key === "Enter" && event.target.matches("button")) return;
  // On some keyboards the top row gives digits only with Shift.
  const key = (/^Digit(\d)$/.exec(event.code)?.[1] ?? event.key).toLowerCase();
  const button = all("[aria-keyshortcuts]").find(
    (one) => one.getAttribute("aria-keyshortcuts").toLowerCase() === key && one.offsetParent,
  );
  if (!button) return;
  event.preventDefault();
  // A key that is held down may move through the rows, but answers only one.
  if (!event.repeat || key.startsWith("arrow")) button.click();
});
addEventListener("storage", () => {
  restore();
  draw();
});
addEventListener("beforeunload", (event) => {
  if (!isStored && state.unsaved) event.preventDefault();
});

restore();
update();
