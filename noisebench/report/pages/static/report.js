// The chosen model and measure, and the list of broken utterances. Filters live in the address,
// so that a view can be shared and Back undoes a click. Text only ever enters as text nodes.
{
  const PAGE_SIZE = 10;
  const SIGNS = { right: "✓ ", wrong: "✗ ", missed: "missed " };
  const FACETS = {
    noise: (example) => [example.noise],
    slot: (example) => example.slots,
    intent: (example) => (example.intent ? [example.intent] : []),
    mistake: (example) => [...new Set(example.mistakes.map(([what]) => what))],
  };
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => document.querySelectorAll(selector);
  const folded = (text) => text.normalize("NFKC").toLowerCase();
  const number = (count) => count.toLocaleString("en");

  const names = Array.from(one("[name=model]").options, (option) => option.value);
  const examplesByModel = JSON.parse(one("#data").textContent).map((rows) => rows.map(exampleOf));
  let filters = {};
  let matches = [];
  let first = 0;

  // The fields are those of Example in examples.py.
  function exampleOf(fields) {
    const [noise, id, intent, slots, mistakes, clean, noisy, cleanIntent, noisyIntent, intentIsWrong] = fields;
    return { noise, id, intent, slots, mistakes, clean, noisy, cleanIntent, noisyIntent, intentIsWrong };
  }

  function holds(example, words) {
    const textOf = (pieces) => pieces.map(([parts]) => parts.join("")).join("");
    example.text ??= folded(`${textOf(example.clean)}\n${textOf(example.noisy)}`);
    return words.every((word) => example.text.includes(word));
  }

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
  }

  function line(label, pieces, editTag, intent, intentIsWrong) {
    const text = element("p", "text");
    text.dir = "auto";
    for (const [parts, slot, verdict] of pieces) {
      const words = parts.map((part, index) => (index % 2 ? element(editTag, "", part) : part));
      if (slot) {
        const tag = element("bdi", "tag", SIGNS[verdict], element("bdi", "", slot));
        text.append(element("span", `slot ${verdict}`, element("span", "", ...words), tag));
      } else {
        text.append(...words);
      }
    }
    const row = element("div", `utterance ${label}`, element("span", "side", label), text);
    if (intent || intentIsWrong) {
      const verdict = intentIsWrong ? "wrong" : "right";
      const name = element("bdi", "", intent || "no intent");
      row.append(element("span", `intent ${verdict}`, SIGNS[verdict], name));
    }
    return row;
  }

  function card(example) {
    const mistakes = example.mistakes.map(([what, words]) => {
      const gold = words ? ["; gold is ", element("q", "", element("bdi", "", words))] : [];
      return element("li", "", what, ...gold);
    });
    const about = element(
      "div",
      "about",
      element("bdi", "noise", example.noise),
      " ",
      element("span", "id", "id ", element("bdi", "", example.id)),
      element("ul", "", ...mistakes),
    );
    const pair = element(
      "div",
      "pair",
      line("clean", example.clean, "del", example.cleanIntent, false),
      line("noisy", example.noisy, "ins", example.noisyIntent, example.intentIsWrong),
    );
    return element("li", "", about, pair);
  }

  function showPage(start) {
    first = start;
    const page = matches.slice(first, first + PAGE_SIZE);
    one("#examples").replaceChildren(...page.map(card));
    one("#status").textContent = page.length
      ? `${number(first + 1)}–${number(first + page.length)} of ${number(matches.length)}`
      : "No broken utterance matches.";
    one("#previous").disabled = first === 0;
    one("#next").disabled = first + PAGE_SIZE >= matches.length;
    one(".pager").hidden = matches.length <= PAGE_SIZE;
  }

  // Each choice shows how many utterances it would leave, given the other filters.
  function offerChoices(facet, examples, candidates) {
    const counts = new Map();
    for (const example of candidates) {
      for (const value of FACETS[facet](example)) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    if (filters[facet] && !counts.has(filters[facet])) counts.set(filters[facet], 0);
    const select = one(`[name=${facet}]`);
    select.replaceChildren(new Option("All", ""));
    for (const [value, count] of [...counts].sort((a, b) => b[1] - a[1])) {
      select.add(new Option(`${value} (${number(count)})`, value));
    }
    select.value = filters[facet] ?? "";
    select.disabled = !filters[facet] && !examples.some((each) => FACETS[facet](each).length);
  }

  function showOnly(kind, chosen) {
    for (const view of all(`[data-${kind}]`)) view.hidden = view.dataset[kind] !== String(chosen);
  }

  function apply(chosen) {
    const model = Math.max(0, names.indexOf(chosen.model));
    filters = { ...chosen, model: names[model] };
    showOnly("model", model);
    for (const select of all("[name=model]")) select.selectedIndex = model;
    for (const mark of all("[data-highlight]")) {
      mark.classList.toggle("chosen", mark.dataset.highlight === String(model));
    }
    const text = filters.text ?? "";
    if (one("[name=text]").value !== text) one("[name=text]").value = text;

    const examples = examplesByModel[model];
    const words = folded(text).match(/\S+/g);
    const found = examples.filter((each) => !words || each.id === text.trim() || holds(each, words));
    const active = Object.keys(FACETS).filter((facet) => filters[facet]);
    const passing = (ignored) =>
      found.filter((each) =>
        active.every((facet) => facet === ignored || FACETS[facet](each).includes(filters[facet])),
      );
    for (const facet in FACETS) offerChoices(facet, examples, passing(facet));
    matches = passing();
    showPage(0);
  }

  function change(chosen) {
    apply(chosen);
    const set = Object.entries(filters).filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(set)}`);
  }

  // The sections above the one being read change height with the model.
  function keepingPlace(work) {
    const box = (section) => section.getBoundingClientRect();
    const anchor = [...all("section")].findLast((section) => box(section).top < innerHeight / 2);
    const before = anchor && box(anchor).top;
    work();
    if (anchor) scrollBy(0, box(anchor).top - before);
  }

  function goToList() {
    one("#utterances").scrollIntoView();
    one("#utterances h2").focus({ preventScroll: true });
  }

  const filtersIn = (hash) => Object.fromEntries(new URLSearchParams(hash.slice(1)));
  const isFiltered = (hash) => hash.startsWith("#model=");

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || !isFiltered(link.hash) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.pushState(null, "", link.hash);
    apply(filtersIn(link.hash));
    goToList();
  });
  document.addEventListener("input", ({ target }) => {
    if (target.name === "measure") showOnly("measure", target.value);
    else keepingPlace(() => change({ ...filters, [target.name]: target.value }));
  });
  window.addEventListener("popstate", () => {
    if (isFiltered(location.hash) || !location.hash) apply(filtersIn(location.hash));
  });
  one("#clear").addEventListener("click", () => change({ model: filters.model }));
  for (const [button, step] of Object.entries({ previous: -PAGE_SIZE, next: PAGE_SIZE })) {
    one(`#${button}`).addEventListener("click", () => {
      showPage(first + step);
      goToList();
    });
  }

  apply(isFiltered(location.hash) ? filtersIn(location.hash) : {});
  if (Object.keys(filters).length > 1) goToList();
}
