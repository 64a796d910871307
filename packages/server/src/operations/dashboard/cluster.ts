/** The nodes that this one can see, how far behind each is, and its links to peers. */
import type { ClusterStatus } from "../../cluster";
import { aside, type Content, html, table, tag } from "./html";
import type { Section } from "./section";

export function clusterSection(status: () => ClusterStatus | undefined): Section {
  return {
    id: "cluster",
    title: "Cluster",
    render() {
      const now = status();
      return now && contentOf(now);
    },
  };
}

function contentOf({ name, node, connected, leader, members, peers }: ClusterStatus): Content {
  const rolesOf = (id: string): Content => [
    id === node && html`${tag("this node", "plain")} `,
    id === leader && tag("runs the ticks", "good"),
  ];
  const links = peers.map((peer) => [peer.label, linkTag(peer.connected)]);
  return [
    html`<p><code>${name}</code> ${linkTag(connected)}</p>`,
    table(
      ["Node", "", "Lag", "Outbox"],
      members.map(({ id, lag, outbox }) => [id, rolesOf(id), lag, outbox]),
    ),
    aside(
      "Lag counts the messages that a node has yet to take, and its outbox the keys and events it has yet to send.",
    ),
    links.length > 0 && table(["Peer", ""], links),
  ];
}

function linkTag(isUp: boolean): Content {
  return isUp ? tag("connected", "good") : tag("cut off", "bad");
}
