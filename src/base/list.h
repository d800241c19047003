/* Circular lists threaded through their items. An item's node is its first member. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

/* Also the head of a list. */
struct node {
    struct node *previous, *next;
};

static inline void list_start(struct node *head)
{
    head->previous = head->next = head;
}

static inline void list_append(struct node *head, struct node *node)
{
    *node = (struct node){head->previous, head};
    head->previous->next = node;
    head->previous = node;
}

static inline void list_remove(struct node *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
}

static inline void list_move_to_end(struct node *head, struct node *node)
{
    list_remove(node);
    list_append(head, node);
}

/* From the first item to the last. The body may remove the item that it is given. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH(type, item, head)                                                                 \
    for (type *item = (type *)(head)->next, *item##_next;                                          \
         (struct node *)item != (head) && (item##_next = (type *)((struct node *)item)->next, 1);  \
         item = item##_next)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
