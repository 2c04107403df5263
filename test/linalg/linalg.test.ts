import { replayFamily } from '../support';

replayFamily('linalg');
