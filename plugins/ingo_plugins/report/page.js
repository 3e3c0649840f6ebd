// Search, filter, sort, page through and download the flagged messages. Members' text only ever becomes text nodes.

// Set by hand: a page that is quick to read, and a printout that a browser lays out in seconds.
const PAGE_SIZE = 20;
const MAX_PRINTED = 500;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { flags, lines, words } = data;
const names = new Map(data.authors);
const categories = new Map(data.categories.map(([name, label, colour]) => [name, { label, colour }]));
const form = byId("filters");
const fields = form.elements;
const number = new Intl.NumberFormat("en").format;
const say = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
for (const flag of flags) flag.text = flag.pieces.join("");

// Each menu: a flag's values, and how a value is named.
const MENUS = {
  category: [(flag) => flag.categories, (name) => categories.get(name).label],
  severity: [(flag) => [flag.severity], (name) => words[`severities.${name}`]],
  status: [(flag) => [flag.status], (name) => words[`statuses.${name}`]],
  term: [(flag) => flag.terms, String],
  channel: [(flag) => [flag.channel], String],
  author: [(flag) => [flag.author], (id) => ((names.get(id) ?? id) === id ? id : `${names.get(id)} (${id})`)],
};
const FILTERS = ["search", ...Object.keys(MENUS), "since", "until"].filter((name) => fields[name]);
const compare = (a, b) => (a > b) - (a < b);
// The flags come gravest first, and sorting is stable. Undated ones go last.
const ORDERS = {
  newest: (a, b) => compare(b.time, a.time),
  oldest: (a, b) => compare(a.time || "~", b.time || "~"),
  repeated: (a, b) => copies.get(b.text).length - copies.get(a.text).length,
};

let selection = []; // the flags that pass the filters, in order
let copies = new Map(); // the same, by text
let rows = []; // what is listed: the selection, or the first of each text
let onlyText = null; // set while the copies of one text are shown
let merging = true;
let page = 0;

/** Text for searching: one width, one case, and katakana as hiragana. */
function fold(text) {
  const toHiragana = (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60);
  return text.normalize("NFKC").toLowerCase().replace(/[ァ-ヶ]/g, toHiragana);
}

function searchable(flag) {
  const { text, author, channel, id, terms } = flag;
  return (flag.folded ??= fold([text, author, names.get(author), channel, id, ...terms, ...flag.edits].join("\n")));
}

function select() {
  const sought = fold(fields.search.value).split(/\s+/).filter(Boolean);
  const menus = Object.entries(MENUS).map(([name, [values]]) => [values, fields[name].value]).filter(([, v]) => v);
  const [since, until] = [fields.since?.value, fields.until?.value];
  selection = flags.filter(
    (flag) =>
      (onlyText === null || flag.text === onlyText) &&
      menus.every(([values, chosen]) => values(flag).includes(chosen)) &&
      (!since || flag.time >= since) &&
      (!until || (flag.time && flag.time.slice(0, 10) <= until)) &&
      sought.every((word) => searchable(flag).includes(word)),
  );
  copies = new Map();
  for (const flag of selection) copies.get(flag.text)?.push(flag) ?? copies.set(flag.text, [flag]);
  if (fields.sort.value in ORDERS) selection.sort(ORDERS[fields.sort.value]);
  merging = fields.merge.checked && onlyText === null;
  const seen = new Set();
  rows = selection.filter((flag) => !isMerged(flag) || (!seen.has(flag.text) && seen.add(flag.text)));
  describeSelection();
  turnTo(0);
}

// Each call for help is a person, however alike their words.
const isMerged = (flag) => merging && flag.text && !flag.help;

function describeSelection() {
  const counts = { n: number(selection.length), total: number(flags.length), rows: number(rows.length) };
  const chosen = FILTERS.map((name) => fields[name]).filter((field) => field.value);
  const labels = chosen.map(({ name, value }) => `${words[name]}: ${MENUS[name]?.[1](value) ?? value}`);
  if (onlyText !== null) labels.push(words.one_text);
  byId("count").replaceChildren(
    element("b", "", say(labels.length ? "some" : "all", counts)),
    element("span", "quiet", rows.length < selection.length ? say("merged", counts) : ""),
    ...labels.map((label) => element("bdi", "tag", label)),
  );
  byId("clear").hidden = !labels.length;
  byId("none").hidden = selection.length > 0;
  byId("download").disabled = !selection.length;
}

function turnTo(wanted) {
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  page = Math.min(Math.max(Math.trunc(wanted) || 0, 0), pages - 1);
  byId("list").replaceChildren(...rows.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(card));
  Object.assign(byId("page"), { value: page + 1, max: pages });
  byId("pages").textContent = number(pages);
  byId("pager").hidden = pages === 1;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
  byId("unprinted").textContent = "";
  // A long message scrolls within its card, so padding must not hide the finding.
  for (const mark of byId("list").querySelectorAll("mark:first-of-type")) {
    mark.parentNode.scrollTop = mark.offsetTop - mark.parentNode.clientHeight / 2;
  }
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) if (child) made.append(child);
  return made;
}

function filterButton(field, value, ...children) {
  const button = element("button", "", ...children);
  button.dataset[field] = value;
  return button;
}

const authorName = (id) => Object.assign(element("bdi", "", names.get(id) ?? id), { title: id });

function neighbour(place) {
  const [text, author, time] = lines[place];
  const said = Object.assign(element("bdi", "", text), { title: time });
  return element("p", "neighbour", author && element("b", "", authorName(author)), said);
}

function card(flag) {
  const { author, channel, time, status, severity } = flag;
  const tags = flag.categories.map((name) => {
    const { label, colour } = categories.get(name);
    return filterButton("category", name, element("i", `dot ${colour}`), element("bdi", "", label));
  });
  const heading = element("p", "heading small", ...tags);
  if (!flag.help) heading.append(element("span", `tag ${severity}`, say("graded", { severity: MENUS.severity[1](severity) })));
  if (status) heading.append(element("span", `tag ${status}`, MENUS.status[1](status)));
  const facts = [
    author && filterButton("author", author, element("b", "", authorName(author))),
    channel && filterButton("channel", channel, element("bdi", "", `#${channel.replace(/^#/, "")}`)),
    time.slice(0, 16),
  ];
  const pieces = flag.pieces.map((piece, place) => (place % 2 ? element("mark", "", piece) : piece));
  const quote = element("blockquote", flag.text ? "" : "quiet");
  for (const piece of flag.text ? pieces : [words.no_text]) quote.append(piece);
  quote.dir = "auto";
  const around = (places) => (fields.context.checked ? places.map(neighbour) : []);
  const byline = element("p", "facts small", ...facts.map((fact) => fact && element("span", "", fact)));
  const edits = flag.edits.flatMap((text) => [element("p", "quiet small", words.edited), element("blockquote", "", text)]);
  const message = element("div", "message", byline, quote, ...edits);
  const conversation = element("div", "conversation", ...around(flag.before), message, ...around(flag.after));
  const about = element("div", "about", heading, element("p", "reason small", flag.reason), actions(flag));
  return element("article", `flag ${categories.get(flag.categories[0]).colour}`, conversation, about);
}

function actions(flag) {
  const made = element("p", "actions small");
  const host = flag.link.match(/^https?:\/\/([\w.-]+)(?=[/?#]|$)/)?.[1];
  if (host) {
    const link = element("a", "", say("open", { host }));
    made.append(Object.assign(link, { href: flag.link, target: "_blank", rel: "noopener noreferrer" }));
  }
  const same = isMerged(flag) ? copies.get(flag.text) : [];
  if (same.length > 1) {
    const authors = new Set(same.map((copy) => copy.author).filter(Boolean)).size;
    const label = say(authors > 1 ? "copies_by" : "copies", { n: number(same.length), authors: number(authors) });
    const button = element("button", "copies", label);
    button.onclick = () => {
      onlyText = flag.text;
      select();
      showList();
    };
    made.append(button);
  }
  made.append(element("bdi", "quiet", `ID ${flag.id}`));
  return made;
}

const showList = () => byId("count").scrollIntoView();

function clearFilters() {
  for (const name of FILTERS) fields[name].value = "";
  onlyText = null;
}

function fillMenu(name, [values, label]) {
  const counts = new Map();
  for (const flag of flags) for (const value of values(flag)) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  const options = document.createDocumentFragment();
  for (const [value, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    options.append(new Option(`${label(value).slice(0, 80)} · ${number(count)}`, value));
  }
  fields[name].append(options);
  fields[name].parentNode.hidden = !counts.size;
}

function download() {
  const columns = {
    time: (flag) => flag.time,
    zone: (flag) => flag.time && data.zone,
    channel: (flag) => flag.channel,
    ...(fields.author.length > 1 && { user: (flag) => flag.author, user_name: (flag) => names.get(flag.author) ?? "" }),
    text: (flag) => flag.text,
    category: (flag) => flag.categories.join(" "),
    severity: (flag) => flag.severity,
    score: (flag) => String(flag.score),
    terms: (flag) => flag.terms.join(", "),
    reason: (flag) => flag.reason,
    status: (flag) => flag.status,
    id: (flag) => flag.id,
    link: (flag) => flag.link,
  };
  // An apostrophe keeps a spreadsheet from running a formula, or rounding an id of over 15 digits.
  const cell = (text) => `"${/^('*\s*[=+\-@＝＋－＠]|[\d.]{16,}$)/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
  const table = [Object.keys(columns), ...selection.map((flag) => Object.values(columns).map((get) => get(flag)))];
  const csv = new Blob(["\ufeff", table.map((row) => `${row.map(cell)}\r\n`).join("")], { type: "text/csv" });
  const link = Object.assign(element("a"), { href: URL.createObjectURL(csv), download: "ingo-flags.csv" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function listForPrint() {
  byId("list").replaceChildren(...rows.slice(0, MAX_PRINTED).map(card));
  const left = rows.length - MAX_PRINTED;
  byId("unprinted").textContent = left > 0 ? say("unprinted", { n: number(left) }) : "";
}

for (const [name, menu] of Object.entries(MENUS)) fillMenu(name, menu);
byId("browser").hidden = false;
select();

form.onsubmit = (event) => event.preventDefault();
form.oninput = (event) => (event.target === fields.context ? turnTo(page) : select());
byId("clear").onclick = () => (clearFilters(), select());
byId("download").onclick = download;
byId("previous").onclick = () => (turnTo(page - 1), showList());
byId("next").onclick = () => (turnTo(page + 1), showList());
byId("page").onchange = (event) => (turnTo(event.target.value - 1), showList());
addEventListener("beforeprint", listForPrint);
addEventListener("afterprint", () => turnTo(page));
// A button in a card narrows the selection. One in a table or the chart starts a new one.
addEventListener("click", (event) => {
  const button = event.target.closest?.("button");
  const filters = Object.entries(button?.dataset ?? {});
  if (!filters.length) return;
  if (!byId("list").contains(button)) clearFilters();
  for (const [name, value] of filters) fields[name].value = value;
  select();
  showList();
});
