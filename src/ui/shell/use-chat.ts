import { useEffect, useState, useSyncExternalStore } from 'react';
import { Chat, type ChatState } from '../../client/chat.ts';
import type { Transport } from '../../client/transport.ts';

export type OpenChat = ChatState & { chat: Chat; open(id?: string): void };

const idInAddress = (): string | undefined => new URLSearchParams(location.hash.slice(1)).get('c') ?? undefined;

export const addressOf = (id?: string): string => (id ? `#${new URLSearchParams({ c: id })}` : location.pathname);

/** The conversation that the address names, so that reloading, going back and bookmarks all work. */
export function useChat(transport: Transport): OpenChat {
  const [chat, setChat] = useState(() => new Chat(transport, idInAddress()));
  const state = useSyncExternalStore(chat.subscribe, chat.getState);

  useEffect(() => {
    const follow = (): void => setChat(new Chat(transport, idInAddress()));
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, [transport]);

  useEffect(() => {
    if (state.id !== idInAddress()) history.pushState(null, '', addressOf(state.id));
  }, [state.id]);

  return { ...state, chat, open: (id) => setChat(new Chat(transport, id)) };
}
