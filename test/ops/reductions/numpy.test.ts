import { replayFamily } from '../../support';

replayFamily('reductions');
