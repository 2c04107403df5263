import { replayFamily } from '../../support';

replayFamily('reductions');
replayFamily('scans');
