#pragma once

#include <utility>
#include <vector>

#include "rankd/ranking/leaf.h"

namespace rankd::ranking {

// Owns the nodes of one kind and numbers them, so that 32 bits can name a node even if it moves.
template <typename Owner>
class NodePool {
 public:
  using Element = typename Owner::element_type;

  // Null if the id is free.
  Element* operator[](NodeId id) const { return nodes_[id].get(); }
  // Above every id in use.
  NodeId end() const { return nodes_.size(); }
  size_t size() const { return nodes_.size() - free_.size(); }
  size_t bytes() const { return node_bytes_ + nodes_.capacity() * sizeof(Owner); }

  Element& add(Owner node) {
    if (free_.empty()) {
      free_.push_back(nodes_.size());
      nodes_.emplace_back();
    }
    node->id = free_.back();
    free_.pop_back();
    node_bytes_ += node->bytes();
    return *(nodes_[node->id] = std::move(node));
  }

  // Frees the node that has the same id.
  void replace(Owner node) {
    Owner& old = nodes_[node->id];
    node_bytes_ += node->bytes() - old->bytes();
    old = std::move(node);
  }

  Owner take(NodeId id) {
    free_.push_back(id);
    node_bytes_ -= nodes_[id]->bytes();
    return std::move(nodes_[id]);
  }

 private:
  std::vector<Owner> nodes_;
  std::vector<NodeId> free_;
  size_t node_bytes_ = 0;
};

using LeafPool = NodePool<Leaf::Owner>;

}  // namespace rankd::ranking
