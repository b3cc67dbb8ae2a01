import { readFileSync } from 'node:fs';
import { type Daemon, runTool, startDaemon, writeFiles } from './daemon.js';

export interface NginxOptions {
  /** The names on its certificate, such as `*.example.test`. */
  names: string[];
  /** Static files by `host/path`, such as `example.test/.well-known/agentroot.json`. */
  files?: Record<string, string | Buffer>;
  /** More directives for its one `server` block. */
  directives?: string;
  /** Addresses in 127/8 to listen on, beside 127.0.0.1. */
  addresses?: string[];
  /** Offers HTTP/2 beside HTTP/1.1. */
  http2?: boolean;
}

export interface Nginx extends Daemon {
  /** The CA's certificate, in PEM. */
  ca: string;
  caFile: string;
  /** A `--connect-to` rule that sends port 443 here. */
  connectTo: string;
  /** A line for each request: seconds since 1970, connection number, address, host, method, path, status. */
  accessLog(): string[];
}

async function writeCertificates(dir: string, names: string[]): Promise<void> {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 90';
  const alternatives = `subjectAltName=${names.map((name) => `DNS:${name}`).join(',')}`;
  const leaf = `-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext ${alternatives}`;
  await runTool('openssl', `${request} -subj /CN=test-ca -keyout ca.key -out ca.pem`.split(' '), dir);
  await runTool('openssl', `${request} -subj /CN=test-site -keyout site.key -out site.pem ${leaf}`.split(' '), dir);
}

function configuration(dir: string, port: number, { directives = '', addresses = [], http2 }: NginxOptions): string {
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${dir}/${use};`);
  const listens = [...new Set(['127.0.0.1', ...addresses])].map(
    (address) => `listen ${address}:${port} ssl${http2 ? ' http2' : ''};`,
  );
  // With no master process, it keeps the rights of whoever started it, root or not.
  return `daemon off;
master_process off;
pid ${dir}/nginx.pid;
events { worker_connections 4096; }
http {
  ${scratch.join('\n  ')}
  log_format brief '$msec $connection $server_addr $host $request_method $request_uri $status';
  access_log ${dir}/access.log brief;
  types { application/json json; text/html html; text/plain txt; text/markdown md; application/yaml yaml; }
  default_type application/octet-stream;
  server {
    ${listens.join('\n    ')}
    ssl_protocols TLSv1.2 TLSv1.3;
    ssl_certificate ${dir}/site.pem;
    ssl_certificate_key ${dir}/site.key;
    root ${dir}/www/$host;
    log_not_found off;
    ${directives}
  }
}
`;
}

export async function startNginx(options: NginxOptions): Promise<Nginx> {
  const nginx = await startDaemon({
    program: 'nginx',
    async prepare(dir, port) {
      await writeCertificates(dir, options.names);
      writeFiles(`${dir}/www`, options.files ?? {});
      writeFiles(dir, { 'nginx.conf': configuration(dir, port, options) });
      return ['-p', dir, '-e', 'stderr', '-c', `${dir}/nginx.conf`];
    },
  });
  const caFile = `${nginx.dir}/ca.pem`;
  return {
    ...nginx,
    ca: readFileSync(caFile, 'utf8'),
    caFile,
    connectTo: `:443::${nginx.port}`,
    accessLog: () => readFileSync(`${nginx.dir}/access.log`, 'utf8').split('\n').filter(Boolean),
  };
}
