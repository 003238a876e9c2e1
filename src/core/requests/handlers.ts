import type { RequestHandlers } from '../connection/types';
import type { Server } from '../servers/types';
import { elicitationHandler, type ElicitationPorts } from './elicitation';
import { rootsHandler } from './roots';
import { samplingHandler, type SamplingPorts } from './sampling';

export function createRequestHandlers(server: Server, ports: SamplingPorts & ElicitationPorts): RequestHandlers {
  return {
    roots: rootsHandler(server),
    sampling: samplingHandler(server.name, ports),
    elicitation: elicitationHandler(server.name, ports),
  };
}
