import { useEffect, useState } from 'react';
import type { Transport } from '../../client/transport.ts';
import type { ConversationSummary } from '../../protocol/conversation.ts';

export type ConversationList = {
  conversations: ConversationSummary[];
  refresh(): Promise<void>;
  showOlder?: () => void;
};

const PAGE = 50;

/** Read again whenever `revision` changes. */
export function useConversationList(transport: Transport, revision: string): ConversationList {
  const [conversations, setConversations] = useState<ConversationSummary[]>([]);
  const [limit, setLimit] = useState(PAGE);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `revision` is there to cause the refresh
  useEffect(() => {
    let wanted = true;
    // The list stays as it was on a failure, which the chat is already showing.
    transport.conversations(limit).then(
      (list) => wanted && setConversations(list),
      () => undefined,
    );
    return () => {
      wanted = false;
    };
  }, [transport, limit, revision]);

  return {
    conversations,
    refresh: async () => setConversations(await transport.conversations(limit)),
    showOlder: conversations.length === limit ? () => setLimit(limit + PAGE) : undefined,
  };
}
