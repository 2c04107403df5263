import { replayFamily } from '../../support';

replayFamily('where');
