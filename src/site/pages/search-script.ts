import { TIERS } from '../../model/tiers.js';

/** Runs in the reader's browser. It writes publishers' text through `textContent` only. */
export const SEARCH_SCRIPT = String.raw`'use strict';
(() => {
  const TIERS = ${JSON.stringify(TIERS)};
  const finder = document.getElementById('finder');
  const [form, status, table, body, browse, more] = ['form', '[role=status]', 'table', 'tbody', '.browse', 'button'].map(
    (selector) => finder.querySelector(selector),
  );
  const unfiltered = [...body.children];
  const step = Number(finder.dataset.step);
  const copyOf = (name) => finder.querySelector('template[data-name="' + name + '"]').content.cloneNode(true);
  const folded = (text) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const count = (value) => value.toLocaleString('en-US');
  let loading;
  let limit = step;

  function load() {
    loading ??= new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement('script'), { src: finder.dataset.source, onload, onerror }));
    }).then(() =>
      self.assayPublishers.map(([name, page, note, verdict, profiles, tier, entries, failed, keywords]) => (
        { name, page, note, verdict, profiles, tier, entries, failed, text: folded(name + ' ' + keywords) }
      )),
    );
    return loading;
  }

  function rowOf({ name, page, note, verdict, tier, entries }) {
    const row = copyOf('row');
    const cells = row.querySelectorAll('td');
    Object.assign(row.querySelector('a'), { href: page, textContent: name });
    row.querySelector('.aside').textContent = note;
    cells[0].append(copyOf(verdict));
    if (tier) cells[1].append(copyOf(tier));
    cells[2].textContent = count(entries);
    return row;
  }

  function show(rows, message, hasMore) {
    body.replaceChildren(...rows);
    status.textContent = message;
    table.hidden = rows.length === 0;
    browse.hidden = message !== '';
    more.parentElement.hidden = !hasMore;
  }

  const asked = () => [...new FormData(form)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);

  async function update() {
    const all = asked().length > 0 ? await load().catch(() => (loading = undefined)) : [];
    // Read again, as the reader may have typed on while the data loaded.
    if (asked().length === 0) return show(unfiltered, '', false);
    if (!all) return show([], 'The search data could not be loaded.', false);
    const { q = '', verdict, protocol, tier } = Object.fromEntries(asked());
    const words = folded(q).split(/\s+/);
    const found = all.filter((one) =>
      (!verdict || one.verdict === verdict) &&
      (!protocol || one.profiles.includes(protocol)) &&
      TIERS.indexOf(one.tier) >= TIERS.indexOf(tier) &&
      words.every((word) => one.text.includes(word) || one.failed.includes(word)),
    );
    const closeness = ({ name }) => (name === words[0] ? 2 : Number(name.includes(words[0])));
    found.sort((a, b) => closeness(b) - closeness(a));
    const message = count(found.length) + ' of ' + count(all.length) + (found.length === 1 ? ' matches' : ' match');
    show(found.slice(0, limit).map(rowOf), message, found.length > limit);
  }

  form.addEventListener('submit', (event) => event.preventDefault());
  form.addEventListener('input', () => {
    limit = step;
    update();
  });
  // Not on each key: some browsers allow a page only so many of these.
  form.addEventListener('change', () => {
    const query = String(new URLSearchParams(asked()));
    history.replaceState(null, '', location.pathname + (query && '?' + query) + location.hash);
  });
  more.addEventListener('click', () => {
    limit += Math.max(step, 50);
    update();
  });
  const given = new URLSearchParams(location.search);
  for (const field of form.elements) field.value = given.get(field.name) ?? '';
  form.hidden = false;
  update();
})();
`;
