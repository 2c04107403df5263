import { workout } from '../../../workout.mjs';

export const dynamic = 'force-dynamic';

export async function GET() {
  await workout();
  return new Response('passed');
}
