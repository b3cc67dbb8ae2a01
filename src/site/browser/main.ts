import { hostIn } from '../search/terms.js';
import { Finder } from './finder.js';
import { searchAgents, searchPublishers } from './searches.js';

// Runs in the reader's browser. The build bundles it, and the site has it as `assets/search.js`.

const finder = document.getElementById('finder');
if (finder) void new Finder(finder, finder.dataset.noun === 'agent' ? searchAgents : searchPublishers).start();

/** The front page's box. The pages' policy lets no form be sent. */
const ask = document.querySelector<HTMLFormElement>('form.ask');
if (ask) {
  const { agents, publishers } = ask.dataset;
  // In sites of 0.1.0, the front page searched the publishers itself.
  if (/[?&](?:q|verdict|protocol|tier)=/.test(location.search)) location.replace(`${publishers}${location.search}`);
  ask.hidden = false;
  ask.addEventListener('submit', (event) => {
    event.preventDefault();
    const q = String(new FormData(ask).get('q')).trim();
    location.assign(`${hostIn(q) ? publishers : agents}${q && `?${new URLSearchParams({ q })}`}`);
  });
}
