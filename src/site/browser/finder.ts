import { ListIndex } from './list-index.js';
import { type Asked, counted, type Found, type Search } from './searches.js';

/** Kept with the history entry, for Back. */
interface Place {
  shown: number;
  top: number;
}

const STEP = { first: 20, more: 50 };

/** Runs a list's form: the URL follows it, and the matches take the place of the page's own rows. */
export class Finder {
  private readonly index: ListIndex;
  private readonly form: HTMLFormElement;
  private readonly list: HTMLElement;
  private readonly ownRows: string;
  private shown = STEP.first;
  private turn = 0;

  constructor(
    private readonly root: HTMLElement,
    private readonly search: Search,
  ) {
    this.index = new ListIndex(JSON.parse(root.dataset.index ?? ''));
    this.form = this.part('form');
    this.list = this.part('.found');
    this.ownRows = this.list.innerHTML;
  }

  private part<T extends HTMLElement>(selector: string): T {
    return this.root.querySelector(selector) as T;
  }

  private asked(): Asked {
    const fields = [...new FormData(this.form)].map(([name, value]) => [name, String(value).trim()]);
    return Object.fromEntries(fields.filter(([, value]) => value));
  }

  private fill(given: URLSearchParams): void {
    for (const field of this.form.querySelectorAll<HTMLInputElement | HTMLSelectElement>('[name]')) {
      const value = given.get(field.name) ?? '';
      // A link may name what the menu lacks. It must then find nothing, and not everything.
      if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value))
        field.add(new Option(value, value));
      if (field instanceof HTMLInputElement && field.type === 'checkbox') field.checked = value !== '';
      else field.value = value;
    }
  }

  private remember(): void {
    const query = String(new URLSearchParams(this.asked()));
    const place: Place = { shown: this.shown, top: scrollY };
    try {
      history.replaceState(place, '', location.pathname + (query && `?${query}`));
    } catch {
      // Safari allows only so many of these in a few seconds. The next key or click makes up for it.
    }
  }

  private show(markup: string, status: string, { rows, notes }: Found, q = ''): void {
    this.list.innerHTML = markup;
    this.part('.count').textContent = status;
    this.part('.listing').hidden = markup === '';
    this.part('.browse').hidden = status !== '';
    this.part('.further').hidden = rows.length <= this.shown;
    for (const note of this.root.querySelectorAll<HTMLElement>('[data-note]')) {
      const text = notes[note.dataset.note ?? ''];
      note.hidden = !text;
      for (const slot of note.querySelectorAll('.slot')) slot.textContent = text || '';
    }
    for (const link of this.root.querySelectorAll<HTMLAnchorElement>('a[data-same-words]'))
      link.search = String(new URLSearchParams({ q }));
  }

  private async update(): Promise<void> {
    const turn = ++this.turn;
    const asked = this.asked();
    const { noun = '' } = this.root.dataset;
    const nothing = { rows: [], notes: {} };
    let view: Parameters<Finder['show']> = [this.ownRows, '', nothing];
    this.root.ariaBusy = 'true';
    try {
      if (Object.keys(asked).length > 0 || !this.ownRows) {
        const checks = [...this.form.querySelectorAll<HTMLOptionElement>('[name=check] optgroup option')];
        const found = await this.search(this.index, asked, checks);
        if (turn !== this.turn) return;
        const rows = await Promise.all(found.rows.slice(0, this.shown).map((row) => this.index.markupOf(row)));
        const status = rows.length > 0 ? counted(found.rows.length, noun) : `No ${noun} matches`;
        view = [rows.join(''), status, found, asked.q];
      }
    } catch {
      view = ['', 'The search data could not be loaded. Reload the page to try again.', nothing];
    }
    // The reader may have typed on while the data loaded.
    if (turn !== this.turn) return;
    this.show(...view);
    this.root.ariaBusy = 'false';
  }

  private async showMore(): Promise<void> {
    const before = this.list.children.length;
    const top = scrollY;
    this.shown += STEP.more;
    this.remember();
    await this.update();
    scrollTo({ top });
    // The button has moved down or gone, so the reader goes on from the first new row.
    this.list.children[before]?.querySelector('a')?.focus();
  }

  async start(): Promise<void> {
    const place: Place | null = history.state;
    this.shown = place?.shown ?? STEP.first;
    this.fill(new URLSearchParams(location.search));
    this.form.hidden = false;
    this.form.addEventListener('submit', (event) => event.preventDefault());
    this.form.addEventListener('input', () => {
      this.shown = STEP.first;
      this.remember();
      void this.update();
    });
    this.part('.further button').addEventListener('click', () => this.showMore());
    // The browser would restore the place before the rows are there.
    history.scrollRestoration = 'manual';
    await this.update();
    if (place) scrollTo({ top: place.top });
    else if (location.search && this.part('[role=status]').getBoundingClientRect().top > innerHeight / 2)
      this.root.scrollIntoView();
    for (const event of ['click', 'scrollend']) addEventListener(event, () => this.remember());
  }
}
