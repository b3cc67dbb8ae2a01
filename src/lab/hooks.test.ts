import { X509Certificate } from 'node:crypto';
import { existsSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { startLab } from './lab.js';

// An extra that the test supplies: its options name a function here.
const behaviours = vi.hoisted(() => ({}));
vi.mock('./extras/pin-certificate.js', () => ({ default: (name, site) => behaviours[name](site) }));

it('gives a hook the running lab, with the other sites and its CA', async () => {
  behaviours.borrow = (site) =>
    site.onListening(async (lab) => {
      const { cert } = await lab.certificateFor('own.test');
      site.setRoute('/x', { json: [lab.site('later').domain, new X509Certificate(cert).subjectAltName] });
    });
  const lab = await startLab({ scenarios: [{ name: 'a', with: { 'pin-certificate': 'borrow' } }, { name: 'later' }] });
  await lab.close();
  expect(lab.site('a').json('/x')).toEqual(['later.test', 'DNS:own.test']);
});

it('cleans up when a hook fails', async () => {
  const cleanUp = vi.fn();
  let ca = '';
  behaviours.fail = (site) => {
    site.onClose(cleanUp);
    site.onListening(({ flags }) => {
      ca = flags[flags.indexOf('--ca') + 1];
      throw new Error(`the file exists: ${existsSync(ca)}`);
    });
  };
  const scenarios = [{ name: 'a', with: { 'pin-certificate': 'fail' } }];
  await expect(startLab({ scenarios })).rejects.toThrow('the file exists: true');
  expect(cleanUp).toHaveBeenCalledOnce();
  expect(existsSync(ca)).toBe(false);
});
