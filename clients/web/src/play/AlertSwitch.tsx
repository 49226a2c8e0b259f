import { Switch } from "../ui/controls";
import { toast } from "../ui/toasts";
import { alertsWanted, wantAlerts } from "./alerts";

export function AlertSwitch() {
  return (
    <Switch on={alertsWanted.value} onChange={async (on) => toast(await wantAlerts(on))}>
      Tell me when it is my turn
    </Switch>
  );
}
