import { useParams } from "react-router-dom";

/** The app and environment in the URL, and their names in the API. */
export function usePlace(): { app: string; env: string; appName: string; place: string } {
  const { app = "", env = "" } = useParams();
  return { app, env, appName: `apps/${app}`, place: `apps/${app}/envs/${env}` };
}
