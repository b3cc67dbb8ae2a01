import { TargetList } from '../crawl/list/list.js';

/** All that a list gives, as a crawl would read it. */
export async function readList(...args: Parameters<typeof TargetList.open>) {
  const list = await TargetList.open(...args);
  const names: string[] = [];
  const notices: string[] = [];
  const notify = (notice: string): void => void notices.push(notice);
  try {
    await list.download(notify);
    for await (const batch of list.names(notify)) names.push(...batch);
    return { names, notices, unusable: list.unusable };
  } finally {
    await list.close();
  }
}
